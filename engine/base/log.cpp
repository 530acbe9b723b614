#include "engine/base/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

namespace kiln::logging {
namespace {

// Not spdlog's default logger: that one belongs to the program that links Kiln.
spdlog::logger& logger() {
  static spdlog::logger instance = [] {
    spdlog::logger made("kiln", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made.set_pattern("%l: %v");
    return made;
  }();
  return instance;
}

}  // namespace

void setVerbose(bool verbose) { logger().set_level(verbose ? spdlog::level::debug : spdlog::level::info); }
void debug(std::string_view message) { logger().log(spdlog::level::debug, message); }
void warn(std::string_view message) { logger().log(spdlog::level::warn, message); }

}  // namespace kiln::logging
