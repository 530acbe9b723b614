find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg GLOBAL)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(kiln_ui STATIC ${sources})
set_target_properties(kiln_ui PROPERTIES AUTOMOC ON)
compile_by_folder(kiln_ui <QBoxLayout> <QComboBox> <QLabel> <QPainter> <QPushButton> <QSpinBox> <QTimer>)
target_compile_definitions(kiln_ui PUBLIC QT_NO_KEYWORDS)
target_link_libraries(kiln_ui PUBLIC Kiln::Kiln Qt6::Widgets PRIVATE Qt6::Svg)
