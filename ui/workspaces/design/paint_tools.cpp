#include "ui/workspaces/design/paint_tools.h"

#include <QButtonGroup>
#include <QLineEdit>
#include <QToolButton>

#include "engine/io/painting.h"
#include "ui/plots/text.h"
#include "ui/widgets/segments.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {
namespace {

constexpr int black = 0;
constexpr int white = 7;

QToolButton* swatchOf(int ink) {
  const QStringList names{QObject::tr("Black"), QObject::tr("Red"),     QObject::tr("Green"), QObject::tr("Yellow"),
                          QObject::tr("Blue"),  QObject::tr("Magenta"), QObject::tr("Cyan"),  QObject::tr("White")};
  auto* swatch = named(new QToolButton, QString("ink%1").arg(ink));
  QPixmap patch(32, 32);
  patch.fill(Qt::gray);
  QPainter(&patch).fillRect(2, 2, 28, 28, QColor(255 * (ink & 1), 255 * (ink >> 1 & 1), 255 * (ink >> 2)));
  setRole(swatch, "swatch");
  swatch->setIcon(patch);
  swatch->setIconSize({14, 14});
  swatch->setCheckable(true);
  swatch->setAccessibleName(names[ink]);
  swatch->setToolTip(names[ink]);
  return swatch;
}

}  // namespace

PaintTools::PaintTools()
    : tool_(new Segments("paintTool", tr("Tool"), {tr("Brush"), tr("Fill"), tr("Text")})),
      inks_(new QButtonGroup(this)),
      brushSize_(numberBox("brushSize", tr("Brush size"), 1, 64)),
      textSize_(numberBox("textSize", tr("Text size"), 5, 256)),
      text_(named(new QLineEdit("Hi"), "paintText")) {
  brushSize_->setValue(1);
  textSize_->setValue(14);
  for (QSpinBox* size : {brushSize_, textSize_}) {
    size->setToolTip(tr("%1, in cells").arg(size->accessibleName()));
    size->setFixedWidth(46);
  }
  text_->setAccessibleName(tr("The text to put where you click"));
  text_->setToolTip(text_->accessibleName());
  text_->setMaximumWidth(120);
  text_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  QBoxLayout* swatches = row({}, 0);
  for (const int ink : {white, black, 1, 2, 4, 6, 5, 3}) {
    inks_->addButton(swatchOf(ink), ink);
    swatches->addWidget(inks_->button(ink));
  }
  inks_->button(white)->setChecked(true);
  setLayout(row({tool_, swatches, brushSize_, textSize_, {text_, 100}, stretch}, 6));
  connect(tool_, &Segments::chosen, this, &PaintTools::showTool);
  showTool();
}

void PaintTools::showTool() {
  brushSize_->setVisible(tool_->current() == Brush);
  textSize_->setVisible(tool_->current() == Text);
  text_->setVisible(tool_->current() == Text);
}

void PaintTools::offerColours(bool offered) {
  for (int ink = black + 1; ink < white; ++ink) inks_->button(ink)->setVisible(offered);
  if (inks_->checkedButton()->isHidden()) inks_->button(white)->setChecked(true);
}

void PaintTools::begin(Array& cells, QPoint cell) {
  const int ink = inks_->checkedId();
  strokeInk_ = inkAt(cells, cell.x(), cell.y()) == ink ? black : ink;
  if (tool_->current() == Fill) fillFrom(cells, cell.x(), cell.y(), ink);
  if (tool_->current() == Text) stampText(cells, cell);
  drag(cells, cell, cell);
}

void PaintTools::drag(Array& cells, QPoint from, QPoint to) const {
  if (tool_->current() != Brush) return;
  const int size = brushSize_->value();
  const QPoint path = to - from;
  const int length = std::max({std::abs(path.x()), std::abs(path.y()), 1});
  for (int i = 0; i <= length; ++i) {
    const QPoint corner = from + path * (static_cast<double>(i) / length) - QPoint(size - 1, size - 1) * 0.499;
    for (int at = 0; at < size * size; ++at) {
      const double distance =
          std::hypot(at % size - (size - 1) / 2.0, std::floor(at / static_cast<double>(size)) - (size - 1) / 2.0);
      if (distance <= size / 2.0) paintCell(cells, corner.x() + at % size, corner.y() + at / size, strokeInk_);
    }
  }
}

void PaintTools::stampText(Array& cells, QPoint middle) const {
  QImage letters(static_cast<int>(cells.shape()[2]), static_cast<int>(cells.shape()[1]), QImage::Format_RGB32);
  letters.fill(Qt::black);
  QPainter painter(&letters);
  QFont font = figureFont(textSize_->value(), true);
  font.setStyleStrategy(QFont::NoAntialias);
  painter.setFont(font);
  painter.setPen(Qt::white);
  painter.drawText(QRect(middle, QSize(1, 1)), Qt::AlignCenter | Qt::TextDontClip, text_->text());
  for (int y = 0; y < letters.height(); ++y) {
    for (int x = 0; x < letters.width(); ++x) {
      if (qGray(letters.pixel(x, y)) > 127) paintCell(cells, x, y, inks_->checkedId());
    }
  }
}

}  // namespace kiln::ui
