#pragma once

#include "linalg/symmetric_eigen.h"
#include "support/runtime.h"

// Principal axes from the cross products Z'Z or ZZ'. That is quick, but squares the condition
// number: where small components matter, use leading_svd().
namespace cuvette {

// The `count` leading eigenpairs of `cross`, without those below `floor` times the first.
SymmetricEigen gram_axes(Matrix cross, Index count, double floor, Runtime& runtime);

// Without the eigenpairs below `floor` times the first.
SymmetricEigen axes_above(SymmetricEigen axes, double floor);

// The axes, each divided by the root of its eigenvalue: W, with W' cross W = I.
Matrix whitened_axes(const SymmetricEigen& axes);

}  // namespace cuvette
