#include "latent/asca.h"

#include <algorithm>
#include <stdexcept>

#include "linalg/columns.h"
#include "linalg/product.h"
#include "support/parallel.h"
#include "support/random.h"

namespace cuvette {
namespace {

std::vector<int> shuffled_rows(const std::vector<std::vector<int>>& blocks, Index n, Index draw,
                               std::uint64_t seed) {
  Random random(seed, draw);
  std::vector<int> rows(n);
  for (const std::vector<int>& block : blocks) {
    std::vector<int> moved = block;
    if (draw > 0) random.shuffle(moved);
    for (std::size_t i = 0; i < block.size(); ++i) rows[block[i]] = moved[i];
  }
  return rows;
}

// Orthonormal columns, by Gram-Schmidt.
Matrix random_basis(Index rows, Index columns, Random random) {
  Matrix basis(rows, columns);
  for (Index j = 0; j < columns; ++j) {
    for (Index i = 0; i < rows; ++i) basis(i, j) = random.normal();
    for (Index k = 0; k < j; ++k) basis.col(j) -= basis.col(k).dot(basis.col(j)) * basis.col(k);
    basis.col(j).normalize();
  }
  return basis;
}

}  // namespace

// Shuffling the narrow basis in place of the data lets many shuffles share one product.
Matrix permuted_squares(const MatrixIn& residuals, const MatrixIn& basis, Index df,
                        const std::vector<std::vector<int>>& blocks, Index times,
                        std::uint64_t seed, Runtime& runtime) {
  const Index n = basis.rows();
  const Index m = basis.cols();
  if (residuals.rows() != n || df < 1 || df > m || times < 0) {
    throw std::invalid_argument("permuted_squares: the dimensions do not agree");
  }
  const Matrix transposed = residuals.transpose();
  const Index batch = std::max<Index>(1, 192 / m);
  Matrix squares(times + 1, 2);
  runtime.expect(times + 1);
  const double work = work_of(residuals.size(), m, times) / 4;
  parallel_blocks(runtime, times + 1, batch, work, [&](Index first, Index count) {
    Matrix bases(n, count * m);
    for (Index b = 0; b < count; ++b) {
      copy_rows(basis, shuffled_rows(blocks, n, first + b, seed), bases.middleCols(b * m, m));
    }
    const Vector parts = product(Form::kAB, transposed, bases, runtime).colwise().squaredNorm();
    for (Index b = 0; b < count; ++b) {
      squares.row(first + b) << parts.segment(b * m, df).sum(), parts.segment(b * m, m).sum();
    }
    runtime.advance(count);
  });
  return squares;
}

Vector rotated_squares(const Vector& squares, Index df, Index times, std::uint64_t seed,
                       Runtime& runtime) {
  if (df < 1 || df > squares.size() || times < 0) {
    throw std::invalid_argument("rotated_squares: the dimensions do not agree");
  }
  Vector sums(times);
  parallel_for(runtime, times, work_of(squares.size() * df, df + 50, times), [&](Index draw) {
    runtime.checkpoint();
    const Matrix basis = random_basis(squares.size(), df, Random(seed, draw));
    sums(draw) = basis.rowwise().squaredNorm().dot(squares);
  });
  return sums;
}

}  // namespace cuvette
