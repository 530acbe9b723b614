#include "engine/models/supervised/c_file.h"

#include <algorithm>
#include <cmath>

#include "engine/base/numbers.h"
#include "engine/base/text.h"
#include "resources/c/files.h"

namespace kiln::supervised {
namespace {

/// Bounds on the shared functions, measured with arm-none-eabi-gcc 12 and given room to spare.
constexpr int64_t sharedCodeBytes = 1800;
constexpr int64_t sharedStackBytes = 512;
/// The compiler's own routines, since a Cortex-M4 has no instructions for doubles.
constexpr int64_t doubleCodeBytes = 3000;

constexpr const char* cOpening = R"(// Made by Kiln: {about}. C99, or C++; it needs no library and allocates nothing.
// {purpose}
//
// Built for a Cortex-M4 with -Os, it takes at most {flash} bytes of flash, {ram} of static RAM and {stack} of stack.
{remarks}// Compile it as it is. To call it from another file, define KILN_DECLARATIONS_ONLY there and include it.
// Values are of the type KILN_VALUE. A float holds seven digits; define it as double for data that has more.
//
{legend}
#include <stdint.h>

#ifndef KILN_VALUE
#define KILN_VALUE {type}
#endif
)";

constexpr const char* cLayout = R"({opening}
#ifdef __cplusplus
extern "C" {{
#endif

{interface}
{ownInterface}#ifdef __cplusplus
}}
#endif

#ifndef KILN_DECLARATIONS_ONLY

{shared}
{ownCode}
#endif
)";

constexpr const char* cChannelType = R"(
// `first` is where the channel's words or cuts start.
typedef struct {
  kiln_value mean, deviation;
  int32_t features, words, first;
} kiln_channel;
)";

std::string purposeOf(const data::Schema& schema) {
  const std::string target = inert(schema.target);
  std::string input = schema.length == 1 ? "one row" : fmt::format("a series of {} steps", schema.length);
  if (schema.isOfPictures()) input = fmt::format("a picture of {} by {}", schema.picture.width, schema.picture.height);
  if (schema.goal == data::Goal::Classify)
    return fmt::format("kiln_predict tells which of {} classes {} belongs to.", schema.outputs(), input);
  if (schema.goal == data::Goal::Regress) return fmt::format("kiln_predict estimates {} from {}.", target, input);
  return fmt::format("kiln_predict forecasts {} from {}, up to step +{}.", target, input, schema.horizon);
}

std::string legendOf(const data::Schema& schema) {
  std::string legend;
  if (schema.isOfPictures()) legend += "// The steps are its pixels, row by row, with values from 0 to 255.\n";
  if (schema.rate > 0)
    legend += fmt::format("// It was trained on {:.6g} steps a second, and takes no other rate.\n", schema.rate);
  if (schema.stride > 0)
    legend += fmt::format("// Give it one window of a log at a time; kiln-cli predict starts one every {} steps.\n",
                          schema.stride);
  for (size_t index = 0; index < schema.channels.size(); ++index) {
    const data::Schema::Channel& channel = schema.channels[index];
    const char* kind = channel.words.empty() ? "a number" : "a word, through kiln_word";
    legend += fmt::format("// Channel {} is \"{}\": {}.\n", index, inert(channel.name), kind);
  }
  return legend;
}

void addChannels(CText& source, const data::Schema& schema) {
  std::vector<std::string> channels;
  // C has no empty arrays, so each of these starts with a spare item.
  std::vector<std::string> words{""};
  std::vector<std::string> cuts{"0"};
  for (const data::Schema::Channel& channel : schema.channels) {
    channels.push_back(fmt::format("{{{}, {}, {}, {}, {}}}", cNumber(channel.mean), cNumber(channel.deviation),
                                   schema.featuresOf(channel), channel.words.size(),
                                   channel.words.empty() ? cuts.size() : words.size()));
    words.insert(words.end(), channel.words.begin(), channel.words.end());
    for (const double cut : channel.cuts) cuts.push_back(cNumber(cut));
  }
  const int valueBytes = cValueBytes(schema);
  source.text += cChannelType;
  source.addTable("static const kiln_channel kiln_channels", channels,
                  static_cast<int>(roundUp(2 * valueBytes + 3 * 4, valueBytes)));
  source.addTable("static const kiln_value kiln_cuts", cuts, valueBytes);
  source.addStrings("static const char *const kiln_words", words);
}

/// From raw values to features, and from outputs to answers.
CText sharedPart(const Model& model) {
  const data::Schema& schema = model.schema();
  const bool forecasts = schema.goal == data::Goal::Forecast;
  CText source{.text = "", .flashBytes = sharedCodeBytes, .stackBytes = sharedStackBytes};
  if (cValueBytes(schema) == sizeof(double)) source.flashBytes += doubleCodeBytes;
  source.define("FEATURES", schema.features());
  source.define("ANY_LENGTH", int{model.architecture().form().sequential});
  source.define("SCALES", int{schema.encoding == data::Encoding::Scaled});
  source.define("ONE_HOT", int{schema.encoding == data::Encoding::OneHot});
  source.define("TARGET_CHANNEL", forecasts ? schema.targetChannel() : 0);
  source.define("TARGET_MEAN", cNumber(schema.targetMean));
  source.define("TARGET_DEVIATION", cNumber(schema.targetDeviation));
  addChannels(source, schema);
  if (schema.goal == data::Goal::Classify) source.addStrings("const char *const kiln_classes", schema.classes);
  source.text += '\n';
  source.addBuffer("kiln_value", "kiln_centres", forecasts ? countOf(schema.channels) : 1, cValueBytes(schema));
  source.addBuffer("float", "kiln_outputs", schema.outputs(), sizeof(float));
  source.text += fmt::format("\n{}\n{}\n{}", c::mathsC, c::inputsC, c::predictC);
  return source;
}

}  // namespace

int cValueBytes(const data::Schema& schema) {
  constexpr double farthestInDeviations = 1e4;
  const auto isFar = [](const data::Schema::Channel& channel) {
    return std::abs(channel.mean) > farthestInDeviations * channel.deviation;
  };
  const bool isTargetFar = std::abs(schema.targetMean) > farthestInDeviations * schema.targetDeviation;
  return isTargetFar || std::ranges::any_of(schema.channels, isFar) ? sizeof(double) : sizeof(float);
}

Exported cFile(const Model& model, const CModel& own) {
  const data::Schema& schema = model.schema();
  const CText shared = sharedPart(model);
  const int64_t flash = shared.flashBytes + own.code.flashBytes;
  const int64_t ram = shared.ramBytes + own.code.ramBytes;
  const int64_t stack = shared.stackBytes + own.code.stackBytes;
  CText opening{fmt::format(cOpening, fmt::arg("about", own.about), fmt::arg("purpose", purposeOf(schema)),
                            fmt::arg("flash", flash), fmt::arg("ram", ram), fmt::arg("stack", stack),
                            fmt::arg("remarks", own.remarks), fmt::arg("legend", legendOf(schema)),
                            fmt::arg("type", cValueBytes(schema) == sizeof(float) ? "float" : "double"))};
  opening.define("CHANNELS", schema.channels.size());
  opening.define("STEPS", schema.length);
  opening.define("ANSWERS", schema.outputs());
  opening.define("CLASSIFIES", int{schema.goal == data::Goal::Classify});
  opening.define("FORECASTS", int{schema.goal == data::Goal::Forecast});
  return {
      fmt::format(cLayout, fmt::arg("opening", opening.text), fmt::arg("interface", c::interfaceC),
                  fmt::arg("ownInterface", own.interface), fmt::arg("shared", shared.text),
                  fmt::arg("ownCode", own.code.text)),
      fmt::format("{}; at most {} of flash and {} of RAM", own.about, formatBytes(flash), formatBytes(ram + stack))};
}

}  // namespace kiln::supervised
