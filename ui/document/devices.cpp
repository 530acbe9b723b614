#include "ui/document/devices.h"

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

std::function<Device()> Devices::opener() const {
  const bool known = choice_ == "auto" && !survey_.devices.empty();
  return [open = access_.open, name = known ? survey_.chosen().id : choice_.toStdString()] { return open(name, 0); };
}

}  // namespace kiln::ui
