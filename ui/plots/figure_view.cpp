#include "ui/plots/figure_view.h"

#include <QClipboard>
#include <QContextMenuEvent>
#include <QGuiApplication>
#include <QMenu>
#include <QToolTip>

#include "ui/plots/export_dialog.h"
#include "ui/plots/text.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {

FigureView::FigureView(const char* id, const QString& name, QString hint) : hint_(std::move(hint)) {
  setObjectName(id);
  setAccessibleName(name);
  setFocusPolicy(Qt::TabFocus);
  setMinimumSize(170, 130);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  setAttribute(Qt::WA_OpaquePaintEvent);
}

void FigureView::setFigure(FigurePtr figure) {
  figure_ = std::move(figure);
  stale_ = true;
  update();
}

void FigureView::setHeader(QLayout* controls) {
  setLayout(column({controls, stretch}));
  layout()->setContentsMargins(12, 5, 8, 0);
}

void FigureView::setFooter(QLayout* controls) {
  footer_ = controls;
  setLayout(column({stretch, controls}));
  layout()->setContentsMargins(12, 0, 12, 8);
}

QRectF FigureView::box() const {
  return QRectF(rect()).adjusted(0, 0, 0, footer_ ? -footer_->sizeHint().height() - 6 : 0);
}
QRectF FigureView::body() const { return figure_ ? figure_->bodyOf(box()) : box(); }

void FigureView::openExportDialog() {
  if (figure_) (new ExportDialog(figure_, box().size(), this))->open();
}

bool FigureView::event(QEvent* event) {
  if (event->type() == QEvent::LayoutRequest) stale_ = true;
  if (event->type() != QEvent::ToolTip || !figure_) return QWidget::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  QToolTip::showText(help->globalPos(), plainToolTip(figure_->readOut(body(), help->pos())), this);
  return true;
}

void FigureView::redraw() {
  const Colours colours = Colours::current();
  if (drawn_.size() != size() * devicePixelRatio()) drawn_ = QPixmap(size() * devicePixelRatio());
  drawn_.setDevicePixelRatio(devicePixelRatio());
  drawn_.fill(colours.ground);
  drawnDark_ = colours.dark;
  stale_ = false;
  QPainter painter(&drawn_);
  paintCard(painter, rect());
  const Canvas canvas{painter, colours, charts_};
  if (figure_) {
    figure_->paint(canvas, box(), figure_->title());
    return;
  }
  canvas.text(QRectF(12, 6, width() - 24, 22), Qt::AlignVCenter, accessibleName(), colours.text, 12, true);
  painter.setFont(figureFont(12));
  painter.setPen(colours.muted);
  painter.drawText(box().adjusted(20, 28, -20, -8), Qt::AlignCenter | Qt::TextWordWrap, hint_);
}

void FigureView::paintEvent(QPaintEvent* /*event*/) {
  if (stale_ || drawn_.size() != size() * devicePixelRatio() || drawnDark_ != Colours::current().dark) redraw();
  QPainter painter(this);
  painter.drawPixmap(0, 0, drawn_);
  if (hasFocus()) paintCard(painter, rect(), true);
}

void FigureView::contextMenuEvent(QContextMenuEvent* event) {
  if (!figure_) return;
  auto* menu = new QMenu(this);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  menu->addAction(tr("&Export…"), this, &FigureView::openExportDialog);
  menu->addAction(tr("&Copy picture"), this, [figure = figure_, centimetres = box().size() * 2.54 / 96] {
    QGuiApplication::clipboard()->setImage(renderImage(*figure, {figure->title(), centimetres, 192}));
  });
  menu->addAction(tr("Copy &data"), this,
                  [figure = figure_] { QGuiApplication::clipboard()->setText(QString::fromStdString(figure->csv())); });
  menu->popup(event->globalPos());
}

}  // namespace kiln::ui
