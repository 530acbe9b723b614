#include "ui/window/recovery_bar.h"

#include <QFileInfo>
#include <QLabel>
#include <QPushButton>

#include "ui/widgets/widgets.h"

namespace kiln::ui {

RecoveryBar::RecoveryBar(Recovery::Remains remains, FileCommands& files, RunController& run)
    : remains_(std::move(remains)) {
  setObjectName("recovery");
  QString text = tr("Kiln ended unexpectedly.");
  if (!remains_.run.isEmpty()) text += tr(" The run %1 was interrupted.").arg(QFileInfo(remains_.run).fileName());
  if (remains_.experiment)
    text += tr(" “%1” had unsaved changes.").arg(QString::fromStdString(remains_.experiment->name));
  auto* resume = named(new QPushButton(tr("Resume the run")), "recoverRun");
  auto* recover = named(new QPushButton(tr("Recover the changes")), "recoverChanges");
  const auto dismiss = [this] {
    Recovery::drop(remains_);
    hide();
  };
  setLayout(row({{named(styledLabel("", text), "recoveryText"), 1},
                 resume,
                 recover,
                 button(remains_.experiment ? tr("Discard the changes") : tr("Dismiss"), this, dismiss)}));
  layout()->setContentsMargins(14, 6, 10, 6);
  resume->setHidden(remains_.run.isEmpty());
  recover->setHidden(!remains_.experiment);
  const auto used = [=](QPushButton* offer) {
    offer->hide();
    if (resume->isHidden() && recover->isHidden()) dismiss();
  };
  connect(resume, &QPushButton::clicked, this, [=, this, &files, &run] {
    if (!files.open(remains_.run)) return;
    run.resumeFolder();
    used(resume);
  });
  connect(recover, &QPushButton::clicked, this, [=, this, &files] {
    if (remains_.experiment && files.recover(*remains_.experiment, remains_.file)) used(recover);
  });
}

}  // namespace kiln::ui
