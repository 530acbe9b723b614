#include "engine/models/supervised/answers.h"

#include <fmt/format.h>

#include <cmath>

namespace kiln::supervised {
namespace {

double classNumber(const data::Schema& schema, const std::string& label) {
  const auto found = std::ranges::find(schema.classes, label);
  return found == schema.classes.end() ? -1 : static_cast<double>(found - schema.classes.begin());
}

}  // namespace

Answers::Answers(const std::shared_ptr<const data::Dataset>& dataset, const Fit& fit) : schema(dataset->schema) {
  for (const data::Dataset::Part* part : {&dataset->train, &dataset->validation, &dataset->test}) {
    if (part->name == fit.part) cases = {dataset, &part->raw};
  }
  for (size_t at = 0; at < fit.truth.size(); at += schema.horizon) {
    truth.push_back(fit.truth[at]);
    predicted.push_back(fit.predicted[at]);
  }
}

Answers::Answers(const std::shared_ptr<const Predictions>& predictions)
    : schema(predictions->schema), cases(predictions, &predictions->cases) {
  const data::Cases encoded = encode(*cases, schema);
  for (int index = 0; index < cases->count(); ++index) {
    const bool isKnown = areClasses() ? !cases->labels[index].empty() : !cases->targets.empty();
    if (areClasses()) {
      truth.push_back(isKnown ? double{encoded.targets[index]} : std::nan(""));
      predicted.push_back(classNumber(schema, predictions->answer(index)));
    } else {
      truth.push_back(isKnown ? cases->targetOrigin + cases->targetsOf(index)[0] : std::nan(""));
      predicted.push_back(decode(schema, *cases, index, predictions->outputs.at(int64_t{index} * schema.outputs())));
    }
  }
}

std::string Answers::textOf(double value) const {
  if (std::isnan(value)) return "";
  if (!areClasses()) return fmt::format("{:.7g}", value);
  return value < 0 ? "(unseen)" : schema.classes.at(static_cast<size_t>(value));
}

std::vector<int> Answers::wrongCases() const {
  std::vector<int> wrong;
  for (int index = 0; index < cases->count(); ++index) {
    if (!std::isnan(truth[index]) && (!areClasses() || truth[index] != predicted[index])) wrong.push_back(index);
  }
  if (!areClasses())
    std::ranges::stable_sort(wrong, std::greater(),
                             [this](int index) { return std::abs(predicted[index] - truth[index]); });
  return wrong;
}

std::map<Answers::Confusion, std::vector<int>> Answers::casesByConfusion() const {
  std::map<Confusion, std::vector<int>> found;
  for (int index = 0; index < cases->count() && areClasses(); ++index) {
    if (!std::isnan(truth[index]))
      found[{static_cast<int>(truth[index]), static_cast<int>(predicted[index])}].push_back(index);
  }
  return found;
}

}  // namespace kiln::supervised
