#include "ui/workspaces/start/card_button.h"

#include "ui/plots/canvas.h"
#include "ui/plots/text.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {

CardButton::CardButton(const QString& id, bool isTall) : isTall_(isTall) {
  setObjectName(id);
  setAttribute(Qt::WA_Hover);
  setCursor(Qt::PointingHandCursor);
  setFocusPolicy(Qt::StrongFocus);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  setFixedHeight(isTall ? 122 : 54);
}

void CardButton::setFace(Face face) {
  face_ = std::move(face);
  setAccessibleName(face_.name);
  setAccessibleDescription(face_.detail);
  setToolTip(plainToolTip(face_.tip));
  update();
}

void CardButton::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const Canvas canvas{painter, Colours::current()};
  paintCard(painter, rect(), canvas.colours);
  if (underMouse() || hasFocus()) paintCard(painter, rect(), canvas.colours, true);
  const int side = isTall_ ? std::min(width() - 12, 80) : height() - 12;
  const QRect picture(isTall_ ? (width() - side) / 2 : 6, isTall_ ? (92 - side) / 2 : 6, side, side);
  painter.setRenderHint(QPainter::SmoothPixmapTransform);
  painter.drawImage(picture, face_.thumbnail);
  const int reserved = layout() ? layout()->sizeHint().width() : 4;
  const QRectF name =
      isTall_ ? QRectF(2, 88, width() - 4, 15) : QRectF(side + 14, 10, width() - side - 14 - reserved, 17);
  const int alignment = isTall_ ? Qt::AlignCenter : Qt::AlignVCenter;
  canvas.text(name, alignment, face_.name, canvas.colours.text, isTall_ ? 11 : 12);
  canvas.text(name.translated(0, name.height() - 1), alignment, face_.detail, canvas.colours.muted, isTall_ ? 10 : 11);
}

}  // namespace kiln::ui
