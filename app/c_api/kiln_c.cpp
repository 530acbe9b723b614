#include "app/c_api/kiln_c.h"

#include "app/c_api/commands.h"
#include "engine/base/system.h"

struct KilnJob {
  kiln::c_api::Job job;
  kiln::c_api::Message latest{};
  std::vector<KilnValue> values{};
  KilnMessage view{};
};

void kilnSetDataFolder(const char* folder) { kiln::setDataFolder(folder); }

void kilnBegin(KilnJob** job, const char* command, const KilnValue* arguments, size_t count) {
  using namespace kiln::c_api;
  try {
    Values copies;
    for (const KilnValue& value : std::span(arguments, count)) copies.add(value.name, {value.bytes, value.size});
    auto work = [name = std::string(command), copies = std::move(copies)](Job& own) {
      return runCommand(name, copies, own);
    };
    *job = new KilnJob{Job(std::move(work))};
  } catch (const std::exception&) {
    *job = nullptr;
  }
}

const KilnMessage* kilnNext(KilnJob* job, double seconds) {
  try {
    std::optional<kiln::c_api::Message> message = job->job.next(seconds);
    if (!message) return nullptr;
    job->latest = std::move(*message);
    job->values.clear();
    for (const auto& [name, bytes] : job->latest.values.all())
      job->values.push_back({name.c_str(), bytes.data(), bytes.size()});
    job->view = {job->latest.kind.c_str(), job->values.data(), job->values.size()};
    return &job->view;
  } catch (const std::bad_alloc&) {
    static constexpr std::string_view text = "there is not enough free memory";
    static constexpr KilnValue value{"text", text.data(), text.size()};
    static constexpr KilnMessage failure{"failed", &value, 1};
    return &failure;
  }
}

void kilnStop(KilnJob* job) { job->job.stop(); }

void kilnEnd(KilnJob* job) { delete job; }
