#include "cluster/tree.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace cuvette {
namespace {

int lowest_member(std::vector<int>& parent, int object) {
  while (parent[object] != object) object = parent[object] = parent[parent[object]];
  return object;
}

int branch_size(const Tree& tree, int branch) { return branch < 0 ? 1 : tree.size[branch - 1]; }

// From the root down, without recursion: a chained tree is as deep as it has objects.
void place_leaves(Tree& tree) {
  const int steps = static_cast<int>(tree.merges.size());
  std::vector<int> start(steps, 0);
  tree.order.resize(steps + 1);
  tree.joint.resize(steps);
  const auto place = [&](int branch, int position) {
    if (branch < 0) {
      tree.order[position] = -branch - 1;
    } else {
      start[branch - 1] = position;
    }
  };
  for (int step = steps - 1; step >= 0; --step) {
    const int middle = start[step] + branch_size(tree, tree.left[step]);
    place(tree.left[step], start[step]);
    place(tree.right[step], middle);
    tree.joint[middle - 1] = step;
  }
}

}  // namespace

void sort_by_height(Merges& merges) {
  std::stable_sort(merges.begin(), merges.end(),
                   [](const Merge& a, const Merge& b) { return a.height < b.height; });
}

Tree build_tree(const Merges& merges) {
  const int n = static_cast<int>(merges.size()) + 1;
  std::vector<int> parent(n);
  std::iota(parent.begin(), parent.end(), 0);
  std::vector<int> branch(n);
  for (int i = 0; i < n; ++i) branch[i] = -i - 1;
  Tree tree;
  for (const Merge& merge : merges) {
    int first = lowest_member(parent, merge.first);
    int second = lowest_member(parent, merge.second);
    if (first == second) throw std::invalid_argument("build_tree: the merges form no tree");
    if (first > second) std::swap(first, second);
    int left = branch[first];
    int right = branch[second];
    if (left > 0 && right < left) std::swap(left, right);
    tree.merges.push_back({first, second, merge.height});
    tree.left.push_back(left);
    tree.right.push_back(right);
    tree.size.push_back(branch_size(tree, left) + branch_size(tree, right));
    parent[second] = first;
    branch[first] = static_cast<int>(tree.merges.size());
  }
  place_leaves(tree);
  return tree;
}

std::vector<int> cut_tree(const Merges& merges, int k) {
  const int n = static_cast<int>(merges.size()) + 1;
  if (k < 1 || k > n) throw std::invalid_argument("cut_tree: need 1 <= k <= n");
  std::vector<int> cluster(n, -1);
  for (int step = 0; step < n - k; ++step) cluster[merges[step].second] = merges[step].first;
  int found = 0;
  // An object points to a lower one, which already has its number.
  for (int& entry : cluster) entry = entry < 0 ? found++ : cluster[entry];
  return cluster;
}

}  // namespace cuvette
