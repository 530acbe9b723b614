#include "ui/widgets/spotlight.h"

#include <QKeyEvent>

#include "ui/widgets/widgets.h"

namespace kiln::ui {

void Spotlight::toggle(QWidget* panel) {
  if (auto* spotlight = qobject_cast<Spotlight*>(panel->parentWidget())) {
    spotlight->giveBack();
    return;
  }
  QWidget* stage = panel;
  while (!stage->isWindow() && !stage->property("stage").toBool()) stage = stage->parentWidget();
  if (stage != panel) (new Spotlight(panel, stage))->show();
  panel->setFocus();
}

Spotlight::Spotlight(QWidget* panel, QWidget* stage) : QWidget(stage), panel_(panel), place_(new QWidget) {
  setAutoFillBackground(true);
  setGeometry(stage->rect());
  delete panel->parentWidget()->layout()->replaceWidget(panel, place_);
  place_->show();
  fillPage(this, column({panel}));
  stage->installEventFilter(this);
  place_->installEventFilter(this);
}

void Spotlight::giveBack() {
  QWidget* place = std::exchange(place_, nullptr);
  if (!place) return;
  const bool wasHidden = panel_->isHidden();
  layout()->removeWidget(panel_);
  delete place->parentWidget()->layout()->replaceWidget(place, panel_);
  panel_->setVisible(!wasHidden);
  panel_->setFocus();
  place->deleteLater();
  hide();
  deleteLater();
}

bool Spotlight::eventFilter(QObject* watched, QEvent* event) {
  if (watched == parent() && event->type() == QEvent::Resize) setGeometry(parentWidget()->rect());
  if (watched == place_ && event->type() == QEvent::Hide && !event->spontaneous())
    QMetaObject::invokeMethod(this, &Spotlight::giveBack, Qt::QueuedConnection);
  return false;
}

void Spotlight::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Escape)
    giveBack();
  else
    QWidget::keyPressEvent(event);
}

}  // namespace kiln::ui
