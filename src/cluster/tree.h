#pragma once

#include <vector>

namespace cuvette {

// Joins the cluster that holds object `first` and the one that holds `second`.
struct Merge {
  int first;
  int second;
  double height;
};

// The n - 1 merges of n objects, in the order in which they happen.
using Merges = std::vector<Merge>;

// For merges that were found out of order. Equal heights keep their order.
void sort_by_height(Merges& merges);

struct Tree {
  Merges merges;  // each cluster named by its lowest object, and first < second
  // The branches of each merge as R's hclust() codes them: -(i + 1) is object i, s + 1 merge s.
  std::vector<int> left;
  std::vector<int> right;
  std::vector<int> size;   // objects under each merge
  std::vector<int> order;  // objects from left to right
  std::vector<int> joint;  // joint[q] is the merge that joins order[q] and order[q + 1]
};

Tree build_tree(const Merges& merges);

// Each object's cluster when k are left, numbered from 0 in order of appearance. `merges` are
// those of a Tree. Counting merges, not heights, gives exactly k clusters in spite of ties.
std::vector<int> cut_tree(const Merges& merges, int k);

}  // namespace cuvette
