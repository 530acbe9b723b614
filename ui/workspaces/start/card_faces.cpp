#include "ui/workspaces/start/card_faces.h"

#include "engine/base/text.h"
#include "engine/experiment/presets.h"
#include "ui/plots/text.h"
#include "ui/workspaces/start/thumbnail.h"

namespace kiln::ui {
namespace {

CardButton::Face faceOf(const Path& file, const Path& experimentFile,
                        const std::function<QString(const Experiment&)>& detail) {
  try {
    const Experiment experiment = loadExperiment(experimentFile);
    return {QString::fromStdString(file), QString::fromStdString(experiment.name), detail(experiment),
            QString::fromStdString(experiment.description), thumbnailOf(reviewExperiment(experiment))};
  } catch (const InputError& error) {
    return {QString::fromStdString(file),
            QString::fromStdString(file.stem()),
            QObject::tr("cannot be read"),
            sentence(error.what()),
            {}};
  }
}

QString scoreOf(const RunSummary& summary) {
  for (const std::string part : {"test", "validation", "train"}) {
    if (summary.best.contains(part + "_accuracy"))
      return QObject::tr("%1% right").arg(shortNumber(100 * summary.best.at(part + "_accuracy")));
    if (summary.best.contains(part + "_rmse"))
      return QObject::tr("error %1").arg(shortNumber(summary.best.at(part + "_rmse")));
  }
  if (!summary.bestScore) return {};
  return (summary.best.contains("wrong") ? QObject::tr("%1 wrong") : QObject::tr("error %1"))
      .arg(shortNumber(*summary.bestScore));
}

}  // namespace

CardButton::Face galleryFace(const Path& model) {
  return faceOf(model, Path(model).replace_extension(".toml"), [](const Experiment& experiment) {
    const QStringList verbs{QObject::tr("grows"), QObject::tr("stays"), QObject::tr("heals")};
    return (experiment.hasGates() ? QObject::tr("logic, %1") : QObject::tr("neural, %1"))
        .arg(verbs.at(static_cast<int>(experiment.automaton.task.behaviour)));
  });
}

CardButton::Face presetFace(const ModelFamily::Preset& preset) {
  return faceOf(presetFile(preset.name), presetFile(preset.name),
                [seconds = preset.usualSeconds](const Experiment& /*experiment*/) {
                  if (seconds < 1) return QObject::tr("under a second");
                  return seconds < 90 ? QObject::tr("about %1 s").arg(seconds)
                                      : QObject::tr("about %1 min").arg(qRound(seconds / 60));
                });
}

CardButton::Face runFace(const RunRecord& run) {
  const RunSummary& summary = run.summary;
  QStringList facts{summary.status == RunStatus::Interrupted ? QObject::tr("stopped")
                                                             : QString::fromStdString(statusName(summary.status))};
  if (const QString score = scoreOf(summary); !score.isEmpty()) facts << score;
  if (summary.mending.gates > 0) facts << QObject::tr("mended");
  const bool isRead = !run.settings.empty();
  const QString folder = QString::fromStdString(run.folder);
  return {folder, QString::fromStdString(isRead ? run.settings.at("name") : run.folder.filename().string()),
          facts.join(", "), folder, thumbnailOf(run)};
}

}  // namespace kiln::ui
