#include "engine/train/timing.h"

#include "engine/base/numbers.h"
#include "engine/base/stopwatch.h"

namespace kiln {

double medianOf(double budget, const std::function<double()>& measure) {
  constexpr size_t fewest = 5;
  constexpr size_t most = 500;
  measure();
  std::vector<double> times;
  const Stopwatch elapsed;
  do {
    times.push_back(measure());
  } while (times.size() < most && elapsed.seconds() < (times.size() < fewest ? 10 * budget : budget));
  return median(times);
}

double secondsPerStep(Task& task, const TrainSettings& settings, double budget) {
  int iteration = 0;
  return medianOf(budget, [&] {
    const Stopwatch stopwatch;
    task.step(++iteration, settings);
    return stopwatch.seconds();
  });
}

}  // namespace kiln
