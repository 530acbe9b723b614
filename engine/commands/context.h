#pragma once

#include <stop_token>

#include "engine/runs/device_choice.h"

/// The work behind the commands that kiln-cli and the C interface share. Each throws InputError for bad input.
namespace kiln::commands {

/// Where a command computes, and who hears of it.
struct Context {
  enum class Remark : uint8_t {
    Device,   ///< What "auto" took.
    Note,     ///< A phrase on what was read, left out or assumed.
    Sentence  ///< Anything else that the user should know.
  };

  DeviceAccess access;
  std::function<void(Remark, const std::string&)> say;
  std::string device = "auto";
  int threads = 0;  ///< 0 for every core.
  std::stop_token stop{};

  /// For "auto", these say which device it stands for, and why. Only then is the work estimated.
  [[nodiscard]] Device openFor(const std::function<Workload()>& work) const;
  [[nodiscard]] Device openFor(const Experiment& experiment) const;
  [[nodiscard]] Device openFor(const RunFolder& resumed) const;
  [[nodiscard]] Device open() const;
  [[nodiscard]] bool isAutomatic() const;
  /// The same, with "auto" replaced by the device that suits the work.
  [[nodiscard]] Context settledFor(const std::function<Workload()>& work) const;

  void note(const std::string& phrase) const { say(Remark::Note, phrase); }
  /// Throws Error once a stop has been asked for.
  void requireGoing() const;
};

}  // namespace kiln::commands
