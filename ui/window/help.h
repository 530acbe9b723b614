#pragma once

class QMenuBar;

namespace kiln::ui {

/// The tour, the keys and the glossary are the pages of the manual, without their pictures.
void addHelpMenu(QMenuBar* menus);

}  // namespace kiln::ui
