#include "design/fence.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace cuvette {
namespace {

constexpr double kSlack = 1e-9;

}  // namespace

Fence::Fence(const SearchProblem& problem)
    : problem_(problem), range_(problem.box.upper - problem.box.lower) {
  const SearchBox& box = problem.box;
  const Index k = range_.size();
  for (Index j = 0; j < k; ++j) {
    if (box.whole[j]) range_[j] = 0;
    if (range_[j] > 0) free_.push_back(j);
  }
  for (const Cover& cover : problem.covers) hulls_.emplace_back(cover.points);
  const Index count = static_cast<Index>(free_.size());
  const Index room = 2 * count + problem.limits.size() + 24 + 6 * count;
  normals_.resize(k, room);
  limits_.resize(room);
  cone_.resize(count + 1, room);
  for (const Index j : free_) {
    set_plane(planes_++, Vector::Unit(k, j), box.upper[j]);
    set_plane(planes_++, -Vector::Unit(k, j), -box.lower[j]);
  }
  for (Index i = 0; i < problem.limits.size(); ++i) {
    set_plane(planes_++, problem.normals.row(i).transpose(), problem.limits[i]);
  }
  fixed_ = planes_;
}

void Fence::set_plane(Index at, const Vector& normal, double limit) {
  // A plane across the fixed factors alone is scaled by its own size.
  const double across = normal.cwiseProduct(range_).norm();
  const double size = std::max({across, 1e-5 * std::abs(limit), across > 0 ? 0 : normal.norm()});
  normals_.col(at) = normal / size;
  limits_[at] = limit / size;
  for (std::size_t i = 0; i < free_.size(); ++i) {
    cone_(static_cast<Index>(i), at) = -normals_(free_[i], at) * range_[free_[i]];
  }
}

void Fence::find_excess(const Vector& x) {
  for (Index i = 0; i < planes_; ++i) {
    cone_(cone_.rows() - 1, i) = normals_.col(i).dot(x) - limits_[i];
  }
}

double Fence::violation(const Vector& x) {
  find_excess(x);
  return cone_.bottomLeftCorner(1, planes_).cwiseMax(0).sum();
}

// Least-distance programming (Lawson and Hanson 1974, chapter 23).
bool Fence::project_on_planes(Vector& x) {
  if (violation(x) <= 1e-14) return true;
  const Vector& residual = solver_.residual(cone_.leftCols(planes_));
  const double last = residual[residual.size() - 1];
  if (!(last > 1e-9)) return false;
  for (std::size_t i = 0; i < free_.size(); ++i) {
    const Index j = free_[i];
    const double moved = x[j] - residual[static_cast<Index>(i)] / last * range_[j];
    x[j] = std::clamp(moved, problem_.box.lower[j], problem_.box.upper[j]);
  }
  return violation(x) <= kSlack;
}

bool Fence::add_cut(const Cut& cut) {
  if (!(cut.excess > 10 * kSlack)) return false;
  const Index at = fixed_ + cuts_++ % (limits_.size() - fixed_);
  set_plane(at, cut.normal, cut.limit + 1e-12);
  planes_ = std::max(planes_, at + 1);
  return true;
}

bool Fence::add_cuts(const Vector& x) {
  bool added = false;
  for (std::size_t i = 0; i < hulls_.size(); ++i) {
    const std::vector<int>& factors = problem_.covers[i].factors;
    Vector own(factors.size());
    for (Index j = 0; j < own.size(); ++j) own[j] = x[factors[j]];
    const Cut side = hulls_[i].cut(own);
    Vector normal = Vector::Zero(x.size());
    for (Index j = 0; j < own.size(); ++j) normal[factors[j]] = side.normal[j];
    added |= add_cut({normal, side.limit, side.excess});
  }
  for (const Ellipsoid& e : problem_.ellipsoids) {
    const Vector radius = e.axes * (x - e.center);
    const Vector normal = e.axes.transpose() * radius.normalized();
    added |= add_cut({normal, 1 + normal.dot(e.center), radius.norm() - 1});
  }
  return added;
}

bool Fence::project(Vector& x, bool exact) {
  start_ = x;
  for (int round = 0; round < 200 && project_on_planes(x); ++round) {
    if (!exact || !add_cuts(x)) return true;
    x = start_;
  }
  x = start_;
  return false;
}

}  // namespace cuvette
