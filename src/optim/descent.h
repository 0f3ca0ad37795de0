#pragma once

#include <functional>

#include "linalg/matrix.h"
#include "support/random.h"

// Minimizers that follow a gradient. Each improves `x` in place until its monitor says to stop.
namespace cuvette {

// Returns f(x) and writes its gradient.
using Differentiable = std::function<double(const Vector& x, Vector& gradient)>;

// The same for one of several batches, whose mean is f.
using Batched = std::function<double(Index batch, const Vector& x, Vector& gradient)>;

// Sees the start and each later point with its value, and returns whether to go on.
using Monitor = std::function<bool(const Vector& x, double value)>;

// Limited-memory BFGS (Nocedal and Wright 2006, algorithm 7.4). `scale` is a guess of the
// diagonal of the inverse Hessian, up to a factor. Also ends where no step lowers f.
void minimize_lbfgs(const Differentiable& f, const Vector& scale, const Monitor& monitor,
                    Vector& x);

// x -= rate * gradient.
void minimize_by_fixed_steps(const Differentiable& f, double rate, const Monitor& monitor,
                             Vector& x);

struct AdamSettings {
  Index batches;
  int epochs;   // over which the rate falls to zero along half a cosine
  double rate;  // at the start
};

// Adam (Kingma and Ba 2015). An epoch takes the batches in random order, and its value is the
// mean of those met on the way.
void minimize_adam(const Batched& f, const AdamSettings& settings, const Monitor& monitor,
                   Random& random, Vector& x);

}  // namespace cuvette
