#include "ui/window/help.h"

#include <QDialog>
#include <QMenuBar>
#include <QRegularExpression>
#include <QTextBrowser>

#include "engine/base/system.h"
#include "ui/plots/text.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {
namespace {

QString manualPage(const char* name) {
  try {
    QString text = QString::fromStdString(readFile(dataFolder() / "docs" / (std::string(name) + ".md")));
    text.remove(QRegularExpression(R"(!\[[^\]]*\]\([^)]*\))"));
    return text.replace(QRegularExpression(R"(\[([^\]]*)\]\([^)]*\))"), "\\1");
  } catch (const Error& error) {
    return sentence(error.what());
  }
}

void showPage(QWidget* window, const char* name, const QString& title) {
  auto* dialog = new QDialog(window);
  auto* text = named(new QTextBrowser, "manual");
  text->setAccessibleName(title);
  text->setFrameShape(QFrame::NoFrame);
  text->document()->setDocumentMargin(18);
  text->setMarkdown(manualPage(name));
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(title);
  dialog->setLayout(column({text}));
  dialog->resize(720, 480);
  dialog->show();
}

void showAbout(QWidget* window) {
  QMessageBox::about(
      window, QObject::tr("About Kiln"),
      QObject::tr(
          "<b>Kiln %1</b><p>A workbench for differentiable logic cellular automata, after Miotti, Niklasson, Randazzo "
          "and Mordvintsev (arXiv:2506.04912) and Petersen et al. (arXiv:2210.08277), and for LinOSS, after Rusch and "
          "Rus (arXiv:2410.03943).</p><p>FFTW puts this program under the GPL when it is distributed.</p>")
          .arg(QString::fromStdString(version())));
}

}  // namespace

void addHelpMenu(QMenuBar* menus) {
  QMenu* help = menus->addMenu(QObject::tr("&Help"));
  QWidget* window = menus->window();
  for (const auto& [name, text] : {std::pair{"tour", QObject::tr("&Tour")},
                                   {"keys", QObject::tr("&Keys")},
                                   {"glossary", QObject::tr("&Glossary")}})
    named(help->addAction(text, window,
                          [window, page = name, title = QString(text).remove('&')] { showPage(window, page, title); }),
          name);
  help->actions().front()->setShortcut(QKeySequence::HelpContents);
  help->addSeparator();
  help->addAction(QObject::tr("&About Kiln"), window, [window] { showAbout(window); });
}

}  // namespace kiln::ui
