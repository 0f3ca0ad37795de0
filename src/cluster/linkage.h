#pragma once

#include "cluster/pairs.h"
#include "cluster/tree.h"

// Agglomerative clustering. Heights are on the scale of the distances: kWard, kCentroid and
// kMedian update squared distances and report the root.
namespace cuvette {

enum class Linkage {
  kWard,
  kWardUnsquared,
  kSingle,
  kComplete,
  kAverage,   // UPGMA
  kMcQuitty,  // WPGMA
  kCentroid,
  kMedian
};

// Any linkage, by the updates of Lance and Williams on a copy of all distances. Of tied pairs,
// the one with the lowest objects merges first.
Merges link_stored(const Pairs& pairs, Linkage linkage, Runtime& runtime);

// The distances between the k clusters that the first merges of a Tree leave, as in Pairs.
Vector distances_at_cut(const Pairs& pairs, Linkage linkage, const Merges& merges, int k,
                        Runtime& runtime);

// Single linkage in one pass over the distances, none of which is kept.
Merges link_single(const Pairs& pairs, Runtime& runtime);

// kWard, kCentroid or kMedian on Euclidean distances, from the centers of the clusters alone.
Merges link_centers(const MatrixIn& points, Linkage linkage, Runtime& runtime);

}  // namespace cuvette
