#pragma once

#include "engine/export/formats.h"
#include "engine/models/supervised/model.h"

/// The exports of a network of gates alone that classifies pictures. Each goes from raw pixels to the class.
namespace kiln::network {

bool isClassifier(const supervised::Architecture& architecture, const data::Schema& schema);

struct Classifier {
  /// The brightnesses, both included, at which one of a value's bits is true.
  struct Range {
    int low;
    int high;
  };

  Classifier(const supervised::Model& model, Device& device, const Effort& effort);

  [[nodiscard]] int classes() const { return schema.outputs(); }
  [[nodiscard]] int groupSize() const { return countOf(circuit.netlist.outputs) / classes(); }
  [[nodiscard]] int countBits() const;
  /// Its gates and its depth, neither with the counting.
  [[nodiscard]] std::string about() const;
  /// The netlist as resources/c/classifier.c describes it.
  [[nodiscard]] std::vector<Signal> table() const;

  data::Schema schema;
  Circuit circuit;
  std::vector<Range> ranges;
  double temperature;
};

/// Up to so many cases that were held out, if any were, with the classes taking turns. Throws InputError if they are
/// not what a model of this schema takes.
data::Cases exampleCases(const data::Dataset& dataset, const data::Schema& schema, int most);

Exported classifierInC(const Classifier& classifier);
/// The test bench holds some of the examples or, without those, random pictures.
Exported classifierInVerilog(const Classifier& classifier, const supervised::Model& model, Device& device,
                             const data::Dataset* examples);
Exported classifierPage(const Classifier& classifier, const ExportRequest& request);

}  // namespace kiln::network
