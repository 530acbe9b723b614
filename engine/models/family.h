#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "engine/automata/goal.h"
#include "engine/base/workload.h"
#include "engine/data/dataset.h"
#include "engine/export/formats.h"
#include "engine/models/stack.h"
#include "engine/train/verdict.h"

namespace kiln {

class ModelFamily;

/// Everything that decides a run, but for the device. File names in it are absolute.
struct Setup {
  const ModelFamily* family = nullptr;
  automata::Settings automaton;  ///< What an automaton learns.
  data::Settings data;           ///< What any other model learns.
  OwnSettings model;             ///< The family's.
  TrainSettings train;
  std::set<std::string> automatic;  ///< The family's followers that the user has not set.

  /// Gives a follower its value, unless the user has set it.
  template <class T>
  void follow(const std::string& key, T& setting, const T& value) const {
    if (automatic.contains(key)) setting = value;
  }

  [[nodiscard]] bool learnsFromData() const;
  [[nodiscard]] bool hasGates() const;
  bool operator==(const Setup&) const = default;
};

/// What a model learns from, once it has been read: one of the two.
struct Material {
  std::shared_ptr<const automata::Goal> goal{};
  std::shared_ptr<const data::Dataset> data{};
};

/// What can be said of a sound setup without training it.
struct Assessment {
  int64_t size = 0;
  std::string unit{};    ///< Of the size, such as "gates".
  std::string detail{};  ///< A sentence, or nothing.
  Problems advice{};
};

/// A standard shape whose training step is timed.
struct Benchmark {
  std::string name;
  std::string preset;  ///< Without one, the family's defaults.
  std::vector<std::string> overrides{};
  /// Makes data to time it on, of this size or, for 0, of its own.
  std::function<Material(const Setup&, int size)> generate{};
  /// Makes the task, if that is not one at the start of training.
  std::function<std::unique_ptr<Task>(const Setup&, const Material&, Device)> makeTask{};
};

/// One value of `model.kind`, and of a model file's `model`: a row of `modelFamilies`. It has no state.
/// All that Kiln does with a model goes through here, so nothing else needs to know which families there are.
class ModelFamily {
 public:
  /// A way to start from the user's data.
  struct Offer {
    std::string label;
    std::string preset{};  ///< Without one, the family's defaults.
    bool suitsSeries = false;
    bool hasGates = false;
    int fromLength = 0;  ///< If not 0, it is for classifying or regressing series of at least so many steps.
  };

  struct Preset {
    enum class Group : uint8_t { Pictures, Patterns, Data, Classifiers, Published };

    std::string name;
    Group group;
    double usualSeconds = 0;  ///< The median of a few seeds, on two CPU cores.
  };

  /// A way to grow the user's picture.
  struct PictureOffer {
    std::string label;
    std::string preset;
    std::array<std::string, 3> promises;  ///< What to expect of each behaviour.
    /// The width and the height of the grid for a picture of so many pixels.
    std::array<int, 2> (*gridFor)(int width, int height);
  };

  struct About {
    std::string name;
    std::string label;
    bool isAutomaton = false;
    std::vector<Preset> presets{};
    std::vector<Offer> offers{};
    std::optional<PictureOffer> pictureOffer{};
    std::string plotsTitle{};   ///< If its tasks make a `PlotProbe`.
    std::string sheetsTitle{};  ///< If they make a `SheetProbe`.
  };

  virtual ~ModelFamily() = default;
  [[nodiscard]] virtual const About& about() const = 0;

  // Settings

  [[nodiscard]] virtual Setup defaults() const = 0;
  /// The keys of `setup.model`.
  [[nodiscard]] virtual Fields describe(Setup& setup) const = 0;
  /// The rules across fields, those of the task or the data included. They are the same on every machine.
  [[nodiscard]] virtual Problems check(const Setup& setup) const = 0;
  [[nodiscard]] virtual bool hasGates(const Setup& /*setup*/) const { return false; }

  /// Whether its task makes a `SheetProbe`.
  [[nodiscard]] virtual bool hasSheets(const Setup& /*setup*/) const { return !about().sheetsTitle.empty(); }
  /// The keys whose values follow the material, unless the user sets them.
  [[nodiscard]] virtual std::set<std::string> followers(const Setup& /*setup*/) const { return {}; }
  /// Gives a value to each key of `setup.automatic`.
  virtual void follow(Setup& /*setup*/, const Material& /*material*/) const {}
  /// After an edit in the window, changes the settings that must change with it.
  virtual void keepConsistent(const Setup& /*before*/, Setup& /*after*/) const {}

  /// For a model that is a row of blocks. The material is empty until it has been read.
  [[nodiscard]] virtual Stack stack(const Setup& /*setup*/, const Material& /*material*/) const { return {}; }
  /// Returns the block to select afterwards.
  virtual int editStack(Setup& /*setup*/, const StackEdit& edit) const { return edit.block; }

  // Training. Past `read`, the setup must have passed `check`.

  /// Throws InputError.
  [[nodiscard]] virtual Material read(const Setup& setup) const { return {.goal = makeGoal(setup.automaton)}; }
  [[nodiscard]] virtual Workload stepCost(const Setup& setup, const Material& material) const = 0;
  /// Throws InputError if the model does not suit the material.
  [[nodiscard]] virtual Assessment assess(const Setup& setup, const Material& material) const = 0;
  /// With a stored model or checkpoint, the task starts from its structure and parameters.
  [[nodiscard]] virtual std::unique_ptr<Task> makeTask(const Setup& setup, const Material& material, Device device,
                                                       const TensorFile* stored) const = 0;
  [[nodiscard]] virtual Verdict diagnose(const Evidence& evidence) const = 0;
  [[nodiscard]] virtual std::vector<Benchmark> benchmarks() const { return {}; }

  // Model files. Each throws InputError, with the reason, if the model cannot give what is asked.

  /// Whether a model file is the family's own.
  [[nodiscard]] virtual bool owns(const TensorFile& model) const { return model.text("model") == about().name; }
  /// The model in a file of another program, if the family reads files with that suffix.
  [[nodiscard]] virtual std::optional<TensorFile> imported(const Path& /*file*/) const { return std::nullopt; }
  [[nodiscard]] virtual std::shared_ptr<const automata::Automaton> automatonIn(const TensorFile& model) const;
  /// By default, that of an automaton of gates.
  [[nodiscard]] virtual Circuit circuitIn(const TensorFile& model, Device& device, bool neededOnly,
                                          const Effort& effort) const;
  /// Those that the model can be written in.
  [[nodiscard]] virtual std::vector<ModelFormat> formats(const TensorFile& model) const = 0;
  /// The format is one of those. By default, its circuit in the format.
  [[nodiscard]] virtual Exported exported(const TensorFile& model, Device& device, const ExportRequest& request) const;
};

/// The one table of families, which is in app/library/families.cpp. The first is the default.
const std::vector<const ModelFamily*>& modelFamilies();

/// Null if there is none of that name.
const ModelFamily* findFamily(std::string_view name);

/// Throws InputError for a model that no family knows.
const ModelFamily& familyOf(const TensorFile& model);

}  // namespace kiln
