#include "app/cli/manual.h"

#include <fmt/format.h>

#include <string_view>

#include "engine/base/system.h"

namespace kiln::cli {
namespace {

std::string roffText(std::string_view text) {
  std::string escaped = "\\&";  // Otherwise a leading full stop would make a request.
  for (const char letter : text) {
    if (letter == '-' || letter == '\\') escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

std::string usageOf(const CLI::Option& option) {
  if (option.get_positional()) return option.get_name();
  return option.get_name() + (option.get_expected_min() > 0 ? " VALUE" : "");
}

std::string sectionOn(const CLI::App& command) {
  std::string synopsis = command.get_name();
  std::string entries;
  for (const CLI::Option* option : command.get_options()) {
    if (option == command.get_help_ptr()) continue;
    const std::string usage = usageOf(*option);
    if (option->get_required())
      synopsis += " " + usage;
    else if (option->get_positional())
      synopsis += " [" + usage + "]...";
    entries += fmt::format(".TP\n.B \"{}\"\n{}.\n", roffText(usage), roffText(option->get_description()));
  }
  return fmt::format(".SS \"{}\"\n{}.\n{}", roffText(synopsis), roffText(command.get_description()), entries);
}

}  // namespace

std::string manualPage(const CLI::App& program) {
  std::string page = fmt::format(
      ".TH KILN-CLI 1 \"\" \"Kiln {}\"\n.ad l\n.nh\n"
      ".SH NAME\nkiln\\-cli \\- train and apply learned circuits and signal models without a display\n"
      ".SH SYNOPSIS\n.B kiln\\-cli\n.I COMMAND\n.RI [ OPTION ]...\n"
      ".SH DESCRIPTION\n{}\n.PP\n{}\n.SH COMMANDS\n",
      version(), roffText(program.get_description()), roffText(program.get_footer()));
  for (const CLI::App* command : program.get_subcommands({})) {
    if (!command->get_group().empty()) page += sectionOn(*command);
  }
  return page + ".SH SEE ALSO\n.BR kiln (1),\nand the manual in\n.IR share/doc/kiln .\n";
}

}  // namespace kiln::cli
