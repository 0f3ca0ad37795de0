#include "design/polytope.h"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <limits>
#include <stdexcept>

#include "support/random.h"

namespace cuvette {
namespace {

constexpr Index kMostFaces = 256;
using Faces = std::bitset<kMostFaces>;

struct Vertex {
  Vector point;
  Faces faces;  // the inequalities that it meets exactly
};

std::vector<Vertex> as_vertices(const Polytope& polytope, const MatrixIn& points, Index applied) {
  if (polytope.b.size() > kMostFaces) throw std::invalid_argument("too many inequalities");
  std::vector<Vertex> vertices;
  for (Index i = 0; i < points.rows(); ++i) {
    Vertex vertex{points.row(i).transpose(), {}};
    for (Index f = 0; f < applied; ++f) {
      vertex.faces[f] = std::abs(polytope.a.row(f).dot(vertex.point) - polytope.b[f]) <= kOnFace;
    }
    vertices.push_back(vertex);
  }
  return vertices;
}

Matrix as_rows(const std::vector<Vertex>& vertices, Index columns) {
  Matrix rows(static_cast<Index>(vertices.size()), columns);
  for (Index i = 0; i < rows.rows(); ++i) rows.row(i) = vertices[i].point;
  return rows;
}

// Two vertices share an edge if no third lies on all the faces that they share.
bool share_edge(const std::vector<Vertex>& vertices, std::size_t i, std::size_t j,
                Index dimension) {
  const Faces shared = vertices[i].faces & vertices[j].faces;
  if (static_cast<Index>(shared.count()) < dimension - 1) return false;
  for (std::size_t k = 0; k < vertices.size(); ++k) {
    if (k != i && k != j && (vertices[k].faces & shared) == shared) return false;
  }
  return true;
}

// Stops early once there are more than `most`.
std::vector<Vertex> cut(const std::vector<Vertex>& vertices, const Polytope& polytope, Index face,
                        Index dimension, std::size_t most, Runtime& runtime) {
  std::vector<double> excess;
  excess.reserve(vertices.size());
  for (const Vertex& vertex : vertices) {
    excess.push_back(polytope.a.row(face).dot(vertex.point) - polytope.b[face]);
  }
  std::vector<Vertex> kept;
  for (std::size_t i = 0; i < vertices.size() && kept.size() <= most; ++i) {
    if (excess[i] <= kOnFace) {
      kept.push_back(vertices[i]);
      kept.back().faces[face] = excess[i] >= -kOnFace;
      continue;
    }
    runtime.checkpoint();
    for (std::size_t j = 0; j < vertices.size(); ++j) {
      if (excess[j] >= -kOnFace || !share_edge(vertices, i, j, dimension)) continue;
      const double share = excess[i] / (excess[i] - excess[j]);
      kept.push_back({vertices[i].point + share * (vertices[j].point - vertices[i].point),
                      (vertices[i].faces & vertices[j].faces).set(face)});
    }
  }
  return kept;
}

}  // namespace

std::pair<double, double> Polytope::chord(const VectorIn& slack, const VectorIn& rate) {
  double low = -std::numeric_limits<double>::infinity();
  double high = -low;
  for (Index f = 0; f < rate.size(); ++f) {
    if (std::abs(rate[f]) < 1e-13) continue;
    const double reach = std::max(slack[f], 0.0) / rate[f];
    if (rate[f] > 0) high = std::min(high, reach);
    if (rate[f] < 0) low = std::max(low, reach);
  }
  return {low, high};
}

Matrix polytope_vertices(const Polytope& polytope, const MatrixIn& start, Index applied,
                         Index dimension, Index most, Runtime& runtime) {
  std::vector<Vertex> vertices = as_vertices(polytope, start, applied);
  for (Index face = applied; face < polytope.b.size(); ++face) {
    vertices = cut(vertices, polytope, face, dimension, most, runtime);
    if (static_cast<Index>(vertices.size()) > most) vertices.clear();
  }
  return as_rows(vertices, start.cols());
}

Matrix edge_centers(const Polytope& polytope, const MatrixIn& points, Index dimension,
                    Runtime& runtime) {
  const std::vector<Vertex> vertices = as_vertices(polytope, points, polytope.b.size());
  std::vector<Vertex> centers;
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    runtime.checkpoint();
    for (std::size_t j = i + 1; j < vertices.size(); ++j) {
      if (!share_edge(vertices, i, j, dimension)) continue;
      centers.push_back({(vertices[i].point + vertices[j].point) / 2, {}});
    }
  }
  return as_rows(centers, points.cols());
}

Matrix sample_polytope(const Polytope& polytope, const VectorIn& start, const MatrixIn& axes,
                       const std::vector<Vector>& levels, Index count, std::uint64_t seed,
                       Runtime& runtime) {
  constexpr Index kWarmUp = 50;
  constexpr int kSweeps = 2;
  Random random(seed);
  const Matrix rates = polytope.a.lazyProduct(axes);
  Vector point = start;
  Vector slack;
  Matrix points(count, start.size());
  for (Index i = -kWarmUp; i < count; ++i) {
    if (i % 64 == 0) runtime.checkpoint();
    slack = polytope.b - polytope.a.lazyProduct(point);
    for (int sweep = 0; sweep < kSweeps; ++sweep) {
      for (Index j = 0; j < axes.cols(); ++j) {
        const auto [low, high] = Polytope::chord(slack, rates.col(j));
        const double step = random.uniform(low, high);
        point += step * axes.col(j);
        slack -= step * rates.col(j);
      }
      for (Index j = 0; j < point.size(); ++j) {
        if (levels[j].size() == 0) continue;
        const double level = levels[j][static_cast<Index>(random.below(levels[j].size()))];
        if ((slack - (level - point[j]) * polytope.a.col(j)).minCoeff() < -kOnFace) continue;
        slack -= (level - point[j]) * polytope.a.col(j);
        point[j] = level;
      }
    }
    if (i >= 0) points.row(i) = point;
  }
  return points;
}

}  // namespace cuvette
