#pragma once

#include <vector>

#include "support/runtime.h"
#include "svr/dual.h"
#include "svr/factor.h"

namespace cuvette::svr {

// A primal active-set method, in the manner of Scheinberg (2006). It solves for the free
// coefficients directly, so its cost does not depend on the conditioning of the kernel, which
// makes SMO crawl at a high cost and a small gamma. Reuse an object to reuse its memory.
class ActiveSet {
 public:
  // Improves `dual` until its gap is within the tolerance, or until rounding stops the progress.
  void run(Dual& dual, double tolerance, Runtime& runtime);

 private:
  // A coefficient that may move, between zero and one of its bounds.
  struct Member {
    double value;
    double low;
    double high;
  };

  void refactor(const Dual& dual, Runtime& runtime);
  void admit_violators(const Dual& dual, double tolerance, Runtime& runtime);
  double slope(const Dual& dual, Index slot) const;
  void descend(Dual& dual, Runtime& runtime);
  bool step(Dual& dual);
  void drop_blocked(Dual& dual, const double* direction, Index blocker);
  void commit(Dual& dual, Index slot);

  Factor factor_;
  std::vector<Member> members_;  // by slot
  Index count_ = 0;              // slots in use
  double ridge_ = 0;
  double bias_ = 0;
  std::vector<double> target_;
  std::vector<Index> leaving_;
  std::vector<Term> changes_;  // not yet in the residuals
};

}  // namespace cuvette::svr
