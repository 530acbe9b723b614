#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "engine/models/network/export/pipeline.h"
#include "engine/models/supervised/feeder.h"

namespace kiln::network {
namespace {

constexpr int benchCases = 40;

constexpr const char* classifierModule = R"(// Made by Kiln: {about}.
// Test it with: iverilog -o bench FILE && vvp bench
//
// It takes a picture on every rising edge, and gives the answer {latency} edges on, with `out_valid` as `in_valid` was.
// Byte (y * {width} + x) * {channels} + channel of `pixels` runs from 0 for black to 255. `counts` has {countBits} bits for each
// class, class 0 lowest, and `best` is the first class with the largest count.
{legend}
module kiln_classifier (
  input clk,
  input in_valid,
  input [{pixelBits} - 1:0] pixels,
  output out_valid,
  output [{classBits} - 1:0] best,
  output [{classes} * {countBits} - 1:0] counts
);
  reg [{latency} - 1:0] valid = 0;
  always @(posedge clk) valid <= {{valid[{latency} - 2:0], in_valid}};
  assign out_valid = valid[{latency} - 1];
{body}endmodule

`ifndef SYNTHESIS
// Feeds {cases}, one an edge, and compares with what Kiln's predict gives.
module kiln_bench;
  localparam CASES = {caseCount};
  reg [{pixelBits} - 1:0] pictures [0:CASES - 1];
  reg [{classBits} + {classes} * {countBits} - 1:0] expected [0:CASES - 1];
  reg clk = 0, in_valid = 0;
  reg [{pixelBits} - 1:0] pixels;
  wire out_valid;
  wire [{classBits} - 1:0] best;
  wire [{classes} * {countBits} - 1:0] counts;
  integer edges, answers = 0, errors = 0;
  kiln_classifier classifier (.clk(clk), .in_valid(in_valid), .pixels(pixels), .out_valid(out_valid), .best(best),
                              .counts(counts));
  initial begin
{tables}    for (edges = 0; edges < CASES + {latency}; edges = edges + 1) begin
      in_valid = edges < CASES;
      pixels = pictures[edges % CASES];
      #1 clk = 1;
      #1 clk = 0;
      if (out_valid) begin
        errors = errors + ({{best, counts}} !== expected[answers]);
        answers = answers + 1;
      end
    end
    if (errors == 0 && answers == CASES) $display("PASS");
    else $display("FAIL: %0d of %0d answers differ", errors, answers);
    $finish(0);
  end
endmodule
`endif
)";

data::Cases noisePictures(const data::Schema& schema) {
  data::Cases cases{.channels = countOf(schema.channels), .picture = schema.picture};
  std::vector<uint8_t> pixels(static_cast<size_t>(benchCases) * schema.length * cases.channels);
  Random random(1);
  for (uint8_t& pixel : pixels) pixel = static_cast<uint8_t>(random.below(256));
  cases.setPixels(std::move(pixels));
  return cases;
}

/// A concatenation, with the first byte lowest.
std::string pictureLiteral(std::span<const uint8_t> bytes) {
  constexpr size_t lineBytes = 48;
  const std::vector<uint8_t> highestFirst(bytes.rbegin(), bytes.rend());
  std::vector<std::string> lines;
  for (size_t first = 0; first < bytes.size(); first += lineBytes) {
    const auto line = std::span(highestFirst).subspan(first, std::min(lineBytes, bytes.size() - first));
    lines.push_back(fmt::format("\n      {}'h{:02x}", 8 * line.size(), fmt::join(line, "")));
  }
  return fmt::format("{{{}}}", fmt::join(lines, ","));
}

/// The answers come from the model as it was trained, and not from the simplified circuit.
std::string benchTables(const Classifier& classifier, int classBits, const data::Cases& cases, const Array& logits) {
  std::string text;
  for (int64_t index = 0; index < cases.count(); ++index) {
    const std::span<const float> own = logits.floats().subspan(index * classifier.classes(), classifier.classes());
    std::string answer = fmt::format("{}'d{}", classBits, std::ranges::max_element(own) - own.begin());
    for (auto logit = own.rbegin(); logit != own.rend(); ++logit)
      answer += fmt::format(", {}'d{}", classifier.countBits(), std::lround(*logit * classifier.temperature));
    text += fmt::format("    pictures[{0}] = {1};\n    expected[{0}] = {{{2}}};\n", index,
                        pictureLiteral(cases.pixelsOf(static_cast<int>(index))), answer);
  }
  return text;
}

}  // namespace

Exported classifierInVerilog(const Classifier& classifier, const supervised::Model& model, Device& device,
                             const data::Dataset* examples) {
  const data::Schema& schema = classifier.schema;
  const Pipeline pipeline = pipelineOf(classifier);
  const data::Cases cases = examples ? exampleCases(*examples, schema, benchCases) : noisePictures(schema);
  const data::Cases encoded = encode(cases, schema);
  const Array logits = supervised::Predictor(device, model, encoded)();
  const std::string caseWords =
      fmt::format("{} {}", cases.count(), examples ? "pictures from the data" : "pictures of noise");
  std::string legend;
  for (int group = 0; group < classifier.classes(); ++group)
    legend += fmt::format("// class {}: \"{}\"\n", group, inert(schema.classes[group]));
  using fmt::arg;
  return {fmt::format(classifierModule, arg("about", classifier.about()), arg("latency", pipeline.latency),
                      arg("width", schema.picture.width), arg("channels", cases.channels),
                      arg("countBits", classifier.countBits()), arg("legend", legend),
                      arg("pixelBits", 8 * cases.pixelsOf(0).size()), arg("classBits", pipeline.classBits),
                      arg("classes", classifier.classes()), arg("body", pipeline.text), arg("cases", caseWords),
                      arg("caseCount", cases.count()),
                      arg("tables", benchTables(classifier, pipeline.classBits, cases, logits))),
          fmt::format("{}; a picture every clock, answered in {}; the test bench holds {}{}", classifier.about(),
                      pipeline.latency, caseWords, examples ? "" : ", and real ones if it is exported from its run")};
}

}  // namespace kiln::network
