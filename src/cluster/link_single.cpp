#include <algorithm>

#include "cluster/linkage.h"
#include "cluster/scan.h"

namespace cuvette {

// Sibson (1973), SLINK, The Computer Journal 16, 30-34. Objects enter from last to first. Object i
// stops being the lowest of its cluster at level[i], where it joins the cluster of target[i].
Merges link_single(const Pairs& pairs, Runtime& runtime) {
  const int n = static_cast<int>(pairs.size());
  std::vector<double> level(n, kFar);
  std::vector<int> target(n, n - 1);
  std::vector<double> reach(n);
  pairs.for_each_column(runtime, [&](Index column, const VectorIn& distances) {
    const int entering = static_cast<int>(column);
    std::copy_n(distances.data(), distances.size(), &reach[entering + 1]);
    for (int i = n - 1; i > entering; --i) {
      // Sibson's second pass for the previous object, put off until now to save a pass.
      const int old_target = level[i] >= level[target[i]] ? entering + 1 : target[i];
      const double through = std::max(level[i], reach[i]);
      target[i] = level[i] >= reach[i] ? entering : old_target;
      level[i] = std::min(level[i], reach[i]);
      if (through < reach[old_target]) reach[old_target] = through;
    }
  });
  Merges merges;
  for (int i = 1; i < n; ++i) merges.push_back({target[i], i, level[i]});
  sort_by_height(merges);
  return merges;
}

}  // namespace cuvette
