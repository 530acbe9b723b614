#pragma once

#include "engine/commands/context.h"
#include "engine/models/supervised/predict.h"

/// The commands that apply a model or analyse a file. Each writes its result to `out`, unless that is empty.
/// `model` is the file or the run folder that the model was read from, if any.
namespace kiln::commands {

struct SimulateRequest {
  Path model;
  Path start;
  Path out;
  std::optional<int> steps;
  bool soft = false;
  std::string size;
  uint32_t seed = 1;
};

/// The last state, with the axes of the start.
StoredTensor simulate(const TensorFile& model, const SimulateRequest& request, const Context& context);
/// How the states of a .npy file look, from 0 to 1: with a last axis of RGB or RGBA, or without one for grey.
StoredTensor pictureOfStates(const TensorFile& model, const Path& states, const Context& context);

struct PredictRequest {
  Path model;
  Path data;
  Path out;
  std::vector<std::string> overrides;
};

supervised::Predictions predict(const TensorFile& model, const PredictRequest& request, const Context& context);

struct ExportModelRequest {
  Path model;
  Path out;
  std::string format;
  bool neededOnly = false;
  bool withExamples = false;
  std::string name = "model";  ///< What it is called if there is no file to name it after.
};

Exported exportModel(const TensorFile& model, const ExportModelRequest& request, const Context& context);

struct SpectrumRequest {
  Path file;
  Path out;
  std::string window = "none";
  std::string column;
  std::optional<double> rate;
  std::vector<std::string> overrides;
};

struct AmplitudeSpectrum {
  std::vector<double> frequencies;
  std::vector<float> amplitudes;
};

AmplitudeSpectrum spectrum(const SpectrumRequest& request, const Context& context);

}  // namespace kiln::commands
