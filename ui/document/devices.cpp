#include "ui/document/devices.h"

#include "engine/runs/device_choice.h"

namespace kiln::ui {

Devices::Devices(DeviceAccess access)
    : access_(std::move(access)), search_([this](DeviceSurvey survey) {
        survey_ = std::move(survey);
        Q_EMIT changed();
      }) {
  search_.request(access_.survey);
}

void Devices::choose(const QString& choice) {
  if (std::exchange(choice_, choice) != choice) Q_EMIT changed();
}

std::function<Device()> Devices::opener(const Experiment& experiment) const {
  return opener([experiment] { return isTooSmallForAGpu(experiment); });
}

std::function<Device()> Devices::opener(const RunFolder& resumed) const {
  return opener([resumed] { return belongsOnTheCpu(resumed); });
}

std::function<Device()> Devices::opener(std::function<bool()> prefersCpu) const {
  const bool automatic = choice_ == "auto";
  const std::string name = automatic && !survey_.devices.empty() ? survey_.chosen().id : choice_.toStdString();
  return [automatic, name, prefersCpu = std::move(prefersCpu), open = access_.open] {
    return open(automatic && name != "cpu" && prefersCpu() ? "cpu" : name, 0);
  };
}

}  // namespace kiln::ui
