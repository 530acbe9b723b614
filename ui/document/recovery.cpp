#include "ui/document/recovery.h"

#include <QDir>
#include <QUuid>

#include "engine/base/log.h"
#include "ui/document/file_kinds.h"

namespace kiln::ui {
namespace {

Path recoveryFolder() { return userDataFolder() / "recovery"; }

/// Each file is there only while it has something to say.
void keep(const Path& file, const std::string& content) {
  if (content.empty())
    std::filesystem::remove(file);
  else
    replaceFile(file, content, Durability::Cached);
}

QString kept(const Path& file) {
  return std::filesystem::exists(file) ? QString::fromStdString(readFile(file)) : QString();
}

}  // namespace

Recovery::Recovery(Document& document, const RunController& run)
    : document_(document),
      run_(run),
      folder_(recoveryFolder() / QUuid::createUuid().toString(QUuid::Id128).toStdString()) {
  delay_.setSingleShot(true);
  delay_.setInterval(300);
  connect(&delay_, &QTimer::timeout, this, &Recovery::write);
  connect(&run, &RunController::stateChanged, this, [this] {
    if (!delay_.isActive()) delay_.start();
  });
}

Recovery::~Recovery() {
  held_.reset();  // First, since NFS cannot remove a folder in which a file is open.
  if (!keeps_) drop({folder_, {}, {}, {}});
}

void Recovery::keepForNextTime() {
  write();
  keeps_ = true;
}

void Recovery::write() {
  try {
    if (!held_) {
      makeFolder(folder_);
      held_.emplace(folder_).lock("is in use");
    }
    keep(folder_ / "file", document_.file().toStdString());
    keep(folder_ / "run", run_.isLive() ? run_.folder().string() : "");
    keep(folder_ / "experiment.toml", document_.history().isClean() ? "" : toToml(document_.experiment(), folder_));
  } catch (const std::exception& error) {
    logging::warn(std::string("unsaved work cannot be kept for recovery: ") + error.what());
  }
}

std::optional<Recovery::Remains> Recovery::find() {
  for (const QFileInfo& info :
       QDir(QString::fromStdString(recoveryFolder())).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Time)) {
    Remains remains{info.filePath().toStdString(), {}, {}, {}};
    try {
      if (namesIn(remains.folder).empty() || Folder::isLocked(remains.folder)) continue;
      remains.file = kept(remains.folder / "file");
      if (const Path file = remains.folder / "experiment.toml"; std::filesystem::exists(file))
        remains.experiment = loadExperiment(file, {}, false);
      const RunFolder run(kept(remains.folder / "run").toStdString());
      if (!run.path().empty() && std::filesystem::exists(run.summaryFile()) &&
          run.readSummary().status == RunStatus::Interrupted)
        remains.run = QString::fromStdString(run.path());
      if (!remains.experiment && remains.run.isEmpty()) drop(remains);
    } catch (const std::exception& error) {
      logging::warn(error.what());
    }
    if (remains.experiment || !remains.run.isEmpty()) return remains;
  }
  return std::nullopt;
}

void Recovery::drop(const Remains& remains) {
  std::error_code ignored;
  std::filesystem::remove_all(remains.folder, ignored);
}

}  // namespace kiln::ui
