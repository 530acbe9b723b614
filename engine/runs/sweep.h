#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/experiment/experiment.h"
#include "engine/train/run_folder.h"

namespace kiln {

/// From text such as "1..16" or "1,4,10..12". Throws InputError.
std::vector<int> parseSeeds(std::string_view text);

/// One combination of the values that a sweep varies.
struct SweepVariant {
  std::string label;  ///< Such as "train.rate=0.1 train.batch=2"; the experiment's name if nothing varies.
  Experiment experiment;
};

/// The values that one key takes in a sweep.
struct Variation {
  std::string key;
  std::vector<std::string> values;

  /// From text such as "train.rate=0.05,0.1", where a list is in brackets. Throws InputError.
  static Variation parse(const std::string& text);
};

/// Every combination of the variations. Throws InputError unless all of them can be trained.
std::vector<SweepVariant> combinationsOf(const Experiment& base, const std::vector<Variation>& variations);
/// The same from their texts.
std::vector<SweepVariant> variantsOf(const Experiment& base, const std::vector<std::string>& variations);

/// A folder of runs, one for each variant and seed; docs/files.md describes it.
class Sweep {
 public:
  struct Entry {
    std::string variant;
    std::string folder;  ///< The variant's, within the sweep's.
    int seed;
    bool operator==(const Entry&) const = default;
  };

  /// Makes the folder, or adds the runs that an earlier sweep in it lacks. Throws InputError if it holds anything else,
  /// or results of a variant of the same name with other settings or data. Several programs may do this at once.
  static Sweep plan(const Path& folder, const std::vector<SweepVariant>& variants, const std::vector<int>& seeds);
  static Sweep open(const Path& folder);
  static bool isIn(const Path& folder);

  [[nodiscard]] const Path& folder() const { return folder_; }
  /// An entry keeps its place when more are added.
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  [[nodiscard]] RunFolder runOf(const Entry& entry) const;
  [[nodiscard]] Path variantFolder(const Entry& entry) const { return folder_ / entry.folder; }
  [[nodiscard]] Experiment experimentOf(const Entry& entry) const;
  /// Nothing if the run has not begun. One that cannot be read counts as failed.
  [[nodiscard]] std::optional<RunSummary> summaryOf(const Entry& entry) const;
  /// The places of the entries that have not ended well and that nobody is training.
  [[nodiscard]] std::vector<size_t> missing() const;
  [[nodiscard]] bool isMissing(const Entry& entry) const;

 private:
  explicit Sweep(Path folder) : folder_(std::move(folder)) {}
  std::string admit(const SweepVariant& variant);
  void readmit(const Entry& old, const Experiment& wanted) const;
  void write() const;

  Path folder_;
  std::vector<Entry> entries_;
};

}  // namespace kiln
