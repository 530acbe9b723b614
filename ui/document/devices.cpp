#include "ui/document/devices.h"

#include "engine/runs/device_choice.h"

namespace kiln::ui {

Devices::Devices(DeviceAccess access)
    : access_(std::move(access)),
      lastReason_(std::make_shared<std::atomic<std::shared_ptr<const std::string>>>()),
      search_([this](DeviceSurvey survey) {
        survey_ = std::move(survey);
        Q_EMIT changed();
      }) {
  search_.request(access_.survey);
}

void Devices::choose(const QString& choice) {
  if (std::exchange(choice_, choice) != choice) Q_EMIT changed();
}

std::function<Device()> Devices::opener(const Experiment& experiment) const {
  return opener([experiment](const DeviceAccess& access) { return chooseDevice(access, workloadOf(experiment)); });
}

std::function<Device()> Devices::opener(const RunFolder& resumed) const {
  return opener([resumed](const DeviceAccess& access) { return chooseDevice(access, resumed); });
}

QString Devices::lastReason() const {
  const std::shared_ptr<const std::string> reason = lastReason_->load();
  return reason && choice_ == "auto" ? QString::fromStdString(*reason) : QString();
}

std::function<Device()> Devices::opener(std::function<DeviceChoice(const DeviceAccess&)> automatic) const {
  if (choice_ != "auto") return [name = choice_.toStdString(), open = access_.open] { return open(name, 0); };
  DeviceAccess access = access_;
  if (!survey_.devices.empty()) access.survey = [survey = survey_] { return survey; };
  return [automatic = std::move(automatic), access, reason = lastReason_] {
    DeviceChoice choice = automatic(access);
    reason->store(std::make_shared<const std::string>(choice.reason));
    return std::move(choice.device);
  };
}

}  // namespace kiln::ui
