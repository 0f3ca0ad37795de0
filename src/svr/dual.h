#pragma once

#include <cmath>
#include <vector>

#include "linalg/aligned.h"
#include "svr/columns.h"

// The dual of epsilon-SVR with one coefficient a sample (Smola and Schoelkopf 2004):
//
//   minimize beta' K beta / 2 - y' beta + epsilon sum |beta|,  |beta| <= cost,  sum(beta) fixed.
//
// With residual = y - K beta, the objective falls at the rate residual + rise_offset as a
// coefficient rises, and climbs at the rate residual + fall_offset as it falls. At the optimum
// some bias lies above all the first rates and below all the second: the KKT conditions.
namespace cuvette::svr {

// The offset of a move that is not allowed.
constexpr double kBarred = 1e30;

struct Loss {
  double cost;
  double epsilon;

  bool is_free(double beta) const { return beta != 0 && std::abs(beta) < cost; }
  double rise_offset(double beta) const {
    return beta >= cost ? -kBarred : beta < 0 ? epsilon : -epsilon;
  }
  double fall_offset(double beta) const {
    return beta <= -cost ? kBarred : beta > 0 ? -epsilon : epsilon;
  }
  // The next bound or kink in each direction.
  double ceiling(double beta) const { return beta < 0 ? 0 : cost; }
  double floor(double beta) const { return beta > 0 ? 0 : -cost; }
};

// The highest rate of a rise and the lowest of a fall.
struct Gap {
  double rise = -kBarred;
  double fall = kBarred;

  double width() const { return rise - fall; }
  double bias() const { return (rise + fall) / 2; }
};

// A point of a problem whose whole kernel matrix is in memory.
struct Dual {
  const double* kernel = nullptr;  // padded(size) x size, finite
  Index size = 0;
  Loss loss{};
  Buffer half_diagonal;
  Buffer beta;
  Buffer residual;
  Buffer rise_offset;
  Buffer fall_offset;

  // Every sample starts left out, with a coefficient and a residual of zero.
  void reset(const double* new_kernel, Index new_size, Loss new_loss);

  // Makes a sample take part, with this coefficient. The residuals are the caller's concern.
  void set(Index i, double value) {
    beta[i] = value;
    rise_offset[i] = loss.rise_offset(value);
    fall_offset[i] = loss.fall_offset(value);
  }

  const double* column(Index i) const { return kernel + i * padded(size); }
  void add_to_residual(const std::vector<Term>& terms) {
    add_columns(terms, 0, padded(size), residual.data());
  }

  std::vector<int> free_samples() const;
  Gap gap() const;

  // Sequential minimal optimization with the second-order choice of pairs of Fan, Chen and Lin
  // (2005), until the gap is within the tolerance or `steps` are used up.
  void run_smo(double tolerance, Index steps);
};

}  // namespace cuvette::svr
