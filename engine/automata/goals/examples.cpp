#include "engine/automata/goals/examples.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/automata/goals/example_pairs.h"
#include "engine/automata/goals/neighbourhoods.h"
#include "engine/base/numbers.h"
#include "engine/base/text.h"

namespace kiln::automata {
namespace {

struct ExampleSettings {
  std::string starts;
  std::string targets;
  double heldOut = 0.2;
  bool operator==(const ExampleSettings&) const = default;
};

Fields describeExamples(OwnSettings& own) {
  auto& examples = own.as<ExampleSettings>();
  return {
      Field::text({"task.starts", "Starts",
                   "A .npy file, a GIF, or a folder of pictures or patterns. Without targets it is a film, and its "
                   "frames task.steps apart are the pairs. The grid is that of the data."},
                  examples.starts, Field::Kind::File)
          .essential(),
      Field::text({"task.targets", "Targets", "What each start becomes. NaN and transparent cells are not scored."},
                  examples.targets, Field::Kind::File)
          .essential(),
      Field::real(
          {"task.held_out", "Held out", "The share of the pairs that is kept from training, and gives the score."},
          examples.heldOut, 0, 0.9),
  };
}

/// The same cases are held out whatever the seed, so that runs can be compared.
std::vector<bool> chooseTrainingCases(int count, double heldOutShare) {
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  Random(0).shuffle(order);
  const int heldOut = std::min(static_cast<int>(std::ceil(heldOutShare * count)), count - 1);
  std::vector<bool> isForTraining(count, true);
  for (int i = 0; i < heldOut; ++i) isForTraining[order[i]] = false;
  return isForTraining;
}

std::shared_ptr<const Exam> examOf(const Cases& all, const std::vector<bool>& isForTraining) {
  std::vector<int> training;
  std::vector<int> heldOut;
  for (int index = 0; index < all.grid.batch; ++index) (isForTraining[index] ? training : heldOut).push_back(index);
  if (heldOut.empty()) return std::make_shared<Exam>(Exam{all});
  return std::make_shared<Exam>(Exam{all.subset(heldOut), all.subset(training)});
}

/// A one-step rule is learned from each different neighbourhood once, so that rare ones weigh as much as common ones.
/// Any other is learned from whole grids.
class Examples final : public Goal {
 public:
  explicit Examples(const Settings& settings) : Goal(settings) {
    const auto& own = task().own.as<ExampleSettings>();
    const ExamplePairs pairs(own.starts, own.targets, task().steps, task().boundary);
    const std::vector<bool> isForTraining = chooseTrainingCases(pairs.cases().grid.batch, own.heldOut);
    exam_ = examOf(pairs.cases(), isForTraining);
    const std::string heldOut = exam_->training ? fmt::format("{} are held out", exam_->reported.grid.batch)
                                                : "none is held out, so the score is that of training";
    notes_.push_back(fmt::format("the examples are {}; {}", pairs.description(), heldOut));
    if (task().steps == 1) survey(pairs, isForTraining);
    if (taught().scoredValues() == 0 || exam_->reported.scoredValues() == 0) {
      throw InputError({Problem{"task.targets",
                                "the training or the held-out examples have no scored cell that is not contradicted"}});
    }
    scoredPerCase_ = static_cast<double>(taught().scoredValues()) / taught().grid.batch;
  }

  [[nodiscard]] int channels() const override { return exam_->reported.start.planes(); }

  [[nodiscard]] Problems check() const override {
    Problems problems;
    if (task().asynchronous())
      problems.push_back({"task.fire_rate", "every cell of an example updates, so the fire rate must be 1"});
    if (settings().scoredSteps > 1)
      problems.push_back({"train.scored_steps", "an example has one target, so this must be 1"});
    return problems;
  }

  [[nodiscard]] Problems advice() const override { return advice_; }
  [[nodiscard]] std::vector<std::string> notes() const override { return notes_; }

  [[nodiscard]] Grid trainingGrid() const override {
    return {1, taught().grid.height, taught().grid.width, task().boundary};
  }

  [[nodiscard]] Lesson lesson(const Tensor& start, const RandomKey& key) const override {
    const Cases& cases = taught();
    const int64_t batch = start.size(1);
    const Tensor places = randomIntegers({batch}, cases.grid.batch, key);
    const auto drawn = [&](const BitPlanes& bits) {
      return gather(constant(State(bits).toArray(channels(), cases.grid)), places, 1);
    };
    Lesson lesson{drawn(cases.start), drawn(cases.wanted), drawn(cases.scored.value())};
    if (const int64_t memory = start.size(0) - channels(); memory > 0)
      lesson.start = concatenate({lesson.start, zeros({memory, batch, cases.grid.height, cases.grid.width})}, 0);
    if (boards_) lesson.fire = broadcastTo(constant(Array({3, 3}, {0, 0, 0, 0, 1, 0, 0, 0, 0})), {1, batch, 3, 3});
    return lesson;
  }

  [[nodiscard]] double scoredPerCase() const override { return scoredPerCase_; }
  [[nodiscard]] double updatesPerCase() const override { return boards_ ? 1 : Goal::updatesPerCase(); }

  [[nodiscard]] std::optional<double> meanTarget() const override {
    const State allZero(BitPlanes(channels(), taught().grid.cells()));
    return static_cast<double>(taught().wrongValues(allZero)) / static_cast<double>(taught().scoredValues());
  }

  [[nodiscard]] std::optional<Boundary> likelyBoundary() const override { return likelyBoundary_; }
  [[nodiscard]] std::shared_ptr<const Exam> exam(int /*modelChannels*/) const override { return exam_; }

 private:
  [[nodiscard]] const Cases& taught() const {
    if (boards_) return *boards_;
    return exam_->training ? *exam_->training : exam_->reported;
  }

  void survey(const ExamplePairs& pairs, const std::vector<bool>& isForTraining) {
    std::optional<NeighbourhoodSurvey> found = surveyNeighbourhoods(pairs.cases(), task().boundary, isForTraining);
    if (!found) {
      notes_.emplace_back("their neighbourhoods are too many to list, so gaps and contradictions are not looked for");
      return;
    }
    const uint64_t possible = uint64_t{1} << (neighbourhood * channels());
    const uint64_t unseen = possible - found->shown;
    notes_.push_back(
        unseen == 0 ? fmt::format("they show all {} neighbourhoods", possible)
                    : fmt::format("they never show {} of the {} neighbourhoods, where the rule can only be guessed",
                                  unseen, possible));
    if (found->contradicted > 0) explainContradictions(pairs, *found, isForTraining);
    boards_ = std::move(found->boards);
  }

  void explainContradictions(const ExamplePairs& pairs, const NeighbourhoodSurvey& found,
                             const std::vector<bool>& isForTraining) {
    const Boundary other = task().boundary == Boundary::Zero ? Boundary::Periodic : Boundary::Zero;
    const std::optional<NeighbourhoodSurvey> otherwise = surveyNeighbourhoods(pairs.cases(), other, isForTraining);
    const bool boundaryHelps = otherwise && otherwise->contradicted < found.contradicted;
    if (boundaryHelps) likelyBoundary_ = other;
    std::string text = fmt::format(
        "the examples contradict each other in {}: {} and {} have the same neighbours but different "
        "targets, so no rule can get all of them right",
        counted(found.contradicted, "neighbourhood"), pairs.placeOf(found.contradiction.first),
        pairs.placeOf(found.contradiction.second));
    if (boundaryHelps) text += fmt::format("; with the other boundary there would be {}", otherwise->contradicted);
    advice_.push_back({boundaryHelps ? "task.boundary" : "task.starts", text});
    notes_.push_back(text);
  }

  std::shared_ptr<const Exam> exam_;
  std::optional<Cases> boards_;
  double scoredPerCase_ = 0;
  std::optional<Boundary> likelyBoundary_;
  std::vector<std::string> notes_;
  Problems advice_;
};

}  // namespace

GoalKind examplesKind() {
  return {.name = "examples",
          .purpose = "to follow your own examples",
          .defaults = OwnSettings::of(ExampleSettings()),
          .describe = describeExamples,
          .make = make<Examples>,
          .bringsStarts = true};
}

}  // namespace kiln::automata
