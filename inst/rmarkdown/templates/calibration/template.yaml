name: Calibration report
description: Fit, validate and check a calibration from spectra.
create_dir: false
