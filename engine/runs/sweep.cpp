#include "engine/runs/sweep.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <limits>
#include <set>

#include "engine/base/text.h"
#include "engine/runs/inputs.h"
#include "engine/train/run_writer.h"

namespace kiln {
namespace {

using Json = nlohmann::ordered_json;
constexpr int sweepFormat = 1;
constexpr int64_t mostRuns = 100'000;

Path manifestOf(const Path& folder) { return folder / "sweep.json"; }

std::vector<std::string> splitOutsideBrackets(std::string_view text) {
  std::vector<std::string> parts(1);
  int depth = 0;
  for (const char letter : text) {
    depth += int{letter == '['} - int{letter == ']'};
    if (letter == ',' && depth == 0)
      parts.emplace_back();
    else
      parts.back() += letter;
  }
  for (std::string& part : parts) part = std::string(trimmed(part));
  return parts;
}

/// Where a sweep has stored the checksum of an input, that decides, wherever the input lies now.
std::vector<std::string> changedKeys(const Path& folder, const Experiment& wanted) {
  const std::map<std::string, std::string> known = storedChecksums(folder);
  std::vector<std::string> keys = changedInputs(folder, wanted);
  for (const Difference& difference : differences(loadStoredExperiment(folder, {}, false), wanted)) {
    const bool checked = known.contains(difference.key) && inputsOf(wanted).contains(difference.key);
    if (difference.key != "train.seed" && !checked) keys.push_back(difference.key);
  }
  return keys;
}

}  // namespace

std::vector<int> parseSeeds(std::string_view text) {
  std::set<int> seeds;
  for (const std::string_view part : split(text, ',')) {
    const size_t dots = part.find("..");
    const auto first = parseInteger(part.substr(0, dots));
    const auto last = dots == std::string_view::npos ? first : parseInteger(part.substr(dots + 2));
    if (!first || !last || *first < 0 || *last < *first || *last > std::numeric_limits<int>::max())
      throw InputError("seeds", fmt::format("\"{}\" is not a seed or a range of them, such as 1..16", part));
    if (*last - *first >= mostRuns) throw InputError("seeds", fmt::format("a sweep has at most {} runs", mostRuns));
    for (int64_t seed = *first; seed <= *last; ++seed) seeds.insert(static_cast<int>(seed));
  }
  return {seeds.begin(), seeds.end()};
}

Variation Variation::parse(const std::string& text) {
  const size_t equals = text.find('=');
  if (equals == std::string::npos) throw InputError("--vary", fmt::format("\"{}\" is not key=a,b,c", text));
  return {std::string(trimmed(text.substr(0, equals))), splitOutsideBrackets(text.substr(equals + 1))};
}

std::vector<SweepVariant> variantsOf(const Experiment& base, const std::vector<std::string>& variations) {
  std::vector<Variation> parsed;
  std::ranges::transform(variations, std::back_inserter(parsed), Variation::parse);
  return combinationsOf(base, parsed);
}

std::vector<SweepVariant> combinationsOf(const Experiment& base, const std::vector<Variation>& variations) {
  std::vector<std::vector<std::string>> combinations(1);
  std::set<std::string> keys;
  for (const auto& [key, values] : variations) {
    if (values.empty()) throw InputError("--vary", key + " has no values");
    if (key == "train.seed") throw InputError("--vary", "give the seeds with --seeds");
    if (!keys.insert(key).second) throw InputError("--vary", key + " is varied twice");
    std::vector<std::vector<std::string>> longer;
    for (const std::vector<std::string>& combination : combinations) {
      for (const std::string& value : values)
        longer.emplace_back(combination).push_back(fmt::format("{}={}", key, value));
    }
    if (std::ssize(longer) > mostRuns) throw InputError("--vary", fmt::format("a sweep has at most {} runs", mostRuns));
    combinations = std::move(longer);
  }
  std::vector<SweepVariant> variants;
  variants.reserve(combinations.size());
  for (const std::vector<std::string>& combination : combinations)
    variants.push_back(
        {combination.empty() ? base.name : joined(combination, " "), overridden(base, combination, "--vary")});
  return variants;
}

bool Sweep::isIn(const Path& folder) { return isThere(manifestOf(folder)); }

Sweep Sweep::open(const Path& folder) {
  if (!isIn(folder)) throw InputError(folder.string(), "is not a sweep's folder: it has no sweep.json");
  const std::string source = manifestOf(folder).string();
  Sweep sweep(folder);
  try {
    const Json json = Json::parse(readFile(source));
    if (json.value("format", 1) > sweepFormat) throw InputError(source, "is from a newer Kiln");
    for (const Json& run : json.at("runs")) {
      const Entry& entry = sweep.entries_.emplace_back(Entry{run.at("variant"), run.at("folder"), run.at("seed")});
      if (entry.folder.empty() || entry.folder.find_first_of("/.") != std::string::npos)
        throw InputError(source, fmt::format("\"{}\" is not the name of a variant's folder", entry.folder));
    }
  } catch (const Json::exception& error) {
    throw InputError(source, std::string("is damaged: ") + error.what());
  }
  return sweep;
}

Sweep Sweep::plan(const Path& folder, const std::vector<SweepVariant>& variants, const std::vector<int>& seeds) {
  if (std::ssize(variants) * std::ssize(seeds) > mostRuns)
    throw InputError("seeds", fmt::format("a sweep has at most {} runs", mostRuns));
  makeFolder(folder);
  if (!namesIn(folder).empty() && !isIn(folder))
    throw InputError(folder.string(), "is neither empty nor a sweep; choose another folder");
  Folder held(folder);
  held.waitForLock();
  if (!isIn(folder)) Sweep(folder).write();
  Sweep sweep = open(folder);
  std::set<std::pair<std::string, int>> known;
  for (const Entry& entry : sweep.entries_) known.emplace(entry.folder, entry.seed);
  for (const SweepVariant& variant : variants) {
    const std::string own = sweep.admit(variant);
    for (const int seed : seeds) {
      if (known.emplace(own, seed).second) sweep.entries_.push_back({variant.label, own, seed});
    }
  }
  sweep.write();
  return sweep;
}

void Sweep::readmit(const Entry& old, const Experiment& wanted) const {
  const Path own = variantFolder(old);
  const std::vector<std::string> keys = changedKeys(own, wanted);
  if (keys.empty()) {
    const bool inputsLost = !std::ranges::all_of(inputsOf(loadStoredExperiment(own, {}, false)),
                                                 [](const auto& input) { return isThere(input.second); });
    if (inputsLost || storedChecksums(own).size() != inputsOf(wanted).size()) storeExperiment(wanted, Folder(own));
    return;
  }
  // If every run failed before its first step, this is the correction.
  const auto hasBegun = [&](const Entry& entry) {
    return entry.folder == old.folder && (runOf(entry).holdsResults() || Folder::isLocked(runOf(entry).path()));
  };
  if (std::ranges::any_of(entries_, hasBegun)) {
    throw InputError(folder_.string(), fmt::format("holds runs of \"{}\" with another {}; choose another folder",
                                                   old.variant, joined(keys, ", ")));
  }
  storeExperiment(wanted, Folder(own));
}

std::string Sweep::admit(const SweepVariant& variant) {
  if (const auto old = std::ranges::find(entries_, variant.label, &Entry::variant); old != entries_.end()) {
    readmit(*old, variant.experiment);
    return old->folder;
  }
  const Path own = unusedPath(folder_ / slug(variant.label, "variant"));
  makeFolder(own);
  try {
    storeExperiment(variant.experiment, Folder(own));
  } catch (const Error&) {
    std::error_code ignored;
    std::filesystem::remove_all(own, ignored);
    throw;
  }
  return own.filename().string();
}

void Sweep::write() const {
  Json runs = Json::array();
  for (const Entry& entry : entries_)
    runs.push_back({{"variant", entry.variant}, {"folder", entry.folder}, {"seed", entry.seed}});
  const Json json{{"format", sweepFormat}, {"runs", runs}};
  replaceFile(manifestOf(folder_), json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n");
}

RunFolder Sweep::runOf(const Entry& entry) const {
  return RunFolder(folder_ / entry.folder / fmt::format("seed-{}", entry.seed));
}

Experiment Sweep::experimentOf(const Entry& entry) const {
  return loadStoredExperiment(variantFolder(entry), {fmt::format("train.seed={}", entry.seed)});
}

std::optional<RunSummary> Sweep::summaryOf(const Entry& entry) const {
  const RunFolder run = runOf(entry);
  if (!isThere(run.summaryFile())) return std::nullopt;
  try {
    return run.readSummary();
  } catch (const InputError& error) {
    RunSummary failed;
    failed.status = RunStatus::Failed;
    failed.error = error.what();
    return failed;
  }
}

bool Sweep::isMissing(const Entry& entry) const {
  const auto summary = summaryOf(entry);
  return !summary || summary->status == RunStatus::Interrupted || summary->status == RunStatus::Failed;
}

std::vector<size_t> Sweep::missing() const {
  std::vector<size_t> places;
  for (size_t place = 0; place < entries_.size(); ++place) {
    if (isMissing(entries_[place])) places.push_back(place);
  }
  return places;
}

}  // namespace kiln
