#include "ui/window/notice.h"

#include <QTimer>

#include "engine/base/log.h"
#include "ui/plots/text.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {

Notice::Notice() : text_(named(styledLabel("plain"), "noticeText")) {
  setObjectName("notice");
  setAccessibleName(tr("Notice"));
  text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  setLayout(row({{text_, 1}, button(tr("Dismiss"), this, [this] { hide(); })}));
  layout()->setContentsMargins(14, 6, 10, 6);
  hide();
}

void Notice::tell(const QString& message) {
  display(message);
  setRole(this, "news");
  QTimer::singleShot(6000, this, [this, message] { withdraw(message); });
}

void Notice::withdraw(const QString& message) {
  if (text_->text() == message) hide();
}

void Notice::post(const QString& message) {
  logging::warn(message.toStdString());
  setRole(this, "");
  display(message);
}

void Notice::display(const QString& message) {
  constexpr int mostLines = 6;
  QStringList lines = message.split('\n');
  if (lines.size() > mostLines)
    lines =
        lines.mid(0, mostLines - 1) << tr("…and %1 more, in this notice's tooltip.").arg(lines.size() - mostLines + 1);
  text_->setText(lines.join('\n'));
  text_->setToolTip(plainToolTip(message));
  show();
}

}  // namespace kiln::ui
