#include "app/c_api/commands.h"

#include <map>

#include "app/library/access.h"
#include "engine/base/system.h"
#include "engine/experiment/presets.h"

namespace kiln::c_api {
namespace {

/// → version, preset*, and the keys that name files in file_key*
Values about(const Call& /*call*/) {
  Values facts{{"version", version()}};
  facts.addEach("preset", presetNames());
  for (Experiment& experiment : everyKindOfExperiment()) {
    for (const Field& field : describe(experiment)) {
      if (field.kind == Field::Kind::File) facts.add("file_key", field.about.key);
    }
  }
  return facts;
}

/// → id*, name*
Values devices(const Call& call) {
  Values found;
  for (const DeviceInfo& device : call.context.access.survey().devices) {
    found.add("id", device.id);
    found.add("name", device.name);
  }
  return found;
}

commands::Context contextOf(const Values& arguments, Job& job) {
  const auto say = [&job](commands::Context::Remark kind, const std::string& text) {
    constexpr std::array kinds{"device", "note", "sentence"};
    const bool saysNothing = text == "the table has " + tables::Layout().description();  // Of a plain array.
    if (!saysNothing) job.send({kinds.at(static_cast<size_t>(kind)), {{"text", text}}});
  };
  const auto threads = static_cast<int>(arguments.integer("threads", 1, 1024).value_or(0));
  return {deviceAccess(threads), say, arguments.has("device") ? arguments.text("device") : "auto", threads,
          job.stopToken()};
}

}  // namespace

Values runCommand(const std::string& name, const Values& arguments, Job& job) {
  const std::map<std::string_view, Values (*)(const Call&)> table{
      {"about", about},     {"devices", devices},        {"train", train},       {"resume", resume},
      {"fork", fork},       {"open_run", openRun},       {"sweep", sweep},       {"load", load},
      {"save", save},       {"describe", describeModel}, {"simulate", simulate}, {"picture", picture},
      {"predict", predict}, {"export", exportModel},     {"spectrum", spectrum}};
  const auto command = table.find(name);
  if (command == table.end()) throw Error("there is no command " + name);
  return command->second({arguments, contextOf(arguments, job), job});
}

}  // namespace kiln::c_api
