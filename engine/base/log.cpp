#include "engine/base/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/rotating_file_sink.h>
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
void keepIn(const Path& file) {
  try {
    logger().sinks().push_back(std::make_shared<spdlog::sinks::rotating_file_sink_mt>(file.string(), 1 << 20, 1));
    logger().sinks().back()->set_pattern("%Y-%m-%d %T %l: %v");
    logger().flush_on(spdlog::level::debug);
  } catch (const spdlog::spdlog_ex& error) {
    warn(error.what());
  }
}

void debug(std::string_view message) { logger().log(spdlog::level::debug, message); }
void warn(std::string_view message) { logger().log(spdlog::level::warn, message); }

}  // namespace kiln::logging
