#pragma once

#include <vector>

#include "cluster/linkage.h"
#include "linalg/neighbors.h"

namespace cuvette {

// The clusters that are left, as centers in Euclidean space. Objects are clusters 0 to n - 1, and
// each merge makes a cluster with the next number.
//
// The key of two clusters is their squared distance over the sum of their weights, which is half
// the squared height of their merge. The weight is 1 / size for Ward's linkage, and else 1.
class Centers {
 public:
  Centers(const MatrixIn& points, Linkage linkage);

  Index count() const { return count_; }
  bool is_left(int cluster) const { return row_of_[cluster] >= 0; }
  double weight(int cluster) const { return weight_[row_of_[cluster]]; }
  Eigen::RowVectorXd center(int cluster) const { return centers_.row(row_of_[cluster]); }

  // Returns the new cluster.
  int merge(int a, int b);

  // The nearest others of each of at most kPairCols clusters, whose centers are `queries`.
  std::vector<Shortlist> search(const std::vector<int>& clusters, const MatrixIn& queries,
                                Runtime& runtime) const;

  // Before any merge: the nearest of the later objects, for each object.
  std::vector<Shortlist> search_objects(Runtime& runtime) const;

 private:
  void search_rows(Index begin, Index end, const int* clusters, const MatrixIn& queries,
                   bool later_only, Shortlist* lists, Runtime& runtime) const;

  Linkage linkage_;
  Index count_;
  // The first count_ rows are in use, so that a search reads no dead ones.
  Matrix centers_;
  std::vector<double> size_;
  std::vector<double> weight_;
  std::vector<int> cluster_;
  std::vector<int> row_of_;  // by cluster; -1 once merged
};

}  // namespace cuvette
