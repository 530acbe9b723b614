#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/automata/automaton.h"
#include "engine/base/fields.h"
#include "engine/base/own_settings.h"

namespace kiln::automata {

class Goal;
struct Settings;

/// One value of `task.kind`: a row of `goalKinds`.
struct GoalKind {
  std::string name;
  std::string purpose;  ///< Such as "to draw a picture".
  OwnSettings defaults;
  Fields (*describe)(OwnSettings& own);
  /// Reads what the settings name. Throws InputError, with the key at fault.
  std::shared_ptr<const Goal> (*make)(const Settings& settings);
  bool drawsPattern = false;   ///< All starts must reach one target, which can then be asked to last and to heal.
  bool bringsStarts = false;   ///< Its starts come from data, and the grid with them.
  bool hasFullColour = false;  ///< It can give its target as colour and alpha, for cells that are not bits.
  /// The keys that say how its target becomes bits. They do not apply in full colour.
  std::vector<std::string> keysForBits{};
};

/// The one table of goals. The first is the default.
const std::vector<GoalKind>& goalKinds();

/// The goal that has this key, or null.
const GoalKind* goalKindWith(std::string_view key);

/// What is asked of a pattern: to be there after the steps, also to last, or also to fill a hole.
enum class Behaviour : uint8_t { Grow, Stay, Heal };

struct TaskSettings {
  const GoalKind* kind = &goalKinds().front();
  OwnSettings own = kind->defaults;
  int width = 16;
  int height = 16;
  Boundary boundary = Boundary::Zero;
  Start start = Start::Random;
  int steps = 20;
  double fireRate = 1;
  Behaviour behaviour = Behaviour::Grow;

  /// Another goal begins with its defaults.
  void setKind(const GoalKind& next);
  [[nodiscard]] bool asynchronous() const { return fireRate < 1; }
  [[nodiscard]] bool mustStay() const { return kind->drawsPattern && behaviour != Behaviour::Grow; }
  [[nodiscard]] bool mustHeal() const { return kind->drawsPattern && behaviour == Behaviour::Heal; }
  bool operator==(const TaskSettings&) const = default;
};

/// What any automaton is asked to do, and how that is scored.
struct Settings {
  TaskSettings task;
  int scoredSteps = 1;
  int extraSteps = 0;
  int pool = 0;
  int damage = 0;
  bool fullColour = false;  ///< Set by a family whose cells can hold any colour, and alpha. It is no key.

  [[nodiscard]] int longestRollout() const { return task.steps + extraSteps; }
  /// Whether every rollout is the same one, which is scored at one step.
  [[nodiscard]] bool hasOneCase() const;
  /// The same settings with the grid of one of the goal's training cases.
  [[nodiscard]] Settings onGridOf(const Goal& goal) const;
  bool operator==(const Settings&) const = default;
};

/// The side of the holes that the behaviour asks for: three tenths of the grid's, or 0.
int usualDamage(const TaskSettings& task);

Fields describe(Settings& settings);

/// What stops a model with so many channels from being trained on these settings. It reads the goal's files.
Problems check(const Settings& settings, int channels, int batch);

/// What can be trained but is unlikely to work.
Problems advise(const Settings& settings, const Goal& goal);

}  // namespace kiln::automata
