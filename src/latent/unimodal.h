#pragma once

#include "linalg/matrix.h"

namespace cuvette {

// Replaces the values by the nearest sequence, in least squares, that rises to one peak and then
// falls. Every place of the peak is tried, in linear time (Stout 2008).
void make_unimodal(Eigen::Ref<Vector> values, bool nonnegative);

}  // namespace cuvette
