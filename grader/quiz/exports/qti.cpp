// QTI 1.2, in the form that Canvas writes (lib/cc/qti) and reads (gems/plugins/qti_exporter).
#include <fmt/format.h>

#include <cstdlib>

#include "base/text.hpp"
#include "quiz/draft.hpp"
#include "quiz/exports/pools.hpp"

namespace cltutor::quiz {
namespace {

std::string qti_material(const std::string& markdown) {
  return fmt::format("<material><mattext texttype=\"text/html\">{}</mattext></material>",
                     html_in_xml(markdown));
}

/// How an answer is given, and which one is right.
struct Response {
  std::string type;
  std::string form;
  std::string condition;
};

Response qti_number(const Question& question) {
  const double key = std::strtod(question.key.c_str(), nullptr);
  return {"numerical_question",
          R"(<response_str ident="response1" rcardinality="Single"><render_fib fibtype="Decimal">)"
          R"(<response_label ident="answer1"/></render_fib></response_str>)",
          fmt::format(R"(<or><varequal respident="response1">{0}</varequal><and>)"
                      R"(<vargte respident="response1">{1:.{3}f}</vargte>)"
                      R"(<varlte respident="response1">{2:.{3}f}</varlte></and></or>)",
                      markup_text(question.key), key - question.tolerance(),
                      key + question.tolerance(), question.decimals)};
}

Response qti_options(const Question& question) {
  std::string labels;
  std::string conditions;
  for (std::size_t i = 0; i < question.options.size(); ++i) {
    // Canvas shows no letters, and the worked answer goes by them.
    labels += fmt::format("<response_label ident=\"{}\">{}</response_label>\n", 1001 + i,
                          qti_material(fmt::format("{}) {}", letter_of(i), question.options[i])));
    const std::string ticked =
        fmt::format("<varequal respident=\"response1\">{}</varequal>", 1001 + i);
    conditions += question.is_right_option(i) ? ticked : "<not>" + ticked + "</not>";
  }
  return {"multiple_answers_question",
          "<response_lid ident=\"response1\" rcardinality=\"Multiple\"><render_choice>\n" + labels +
              "</render_choice></response_lid>",
          "<and>" + conditions + "</and>"};
}

std::string qti_item(const Question& question, const std::string& id) {
  const Response response = question.options.empty() ? qti_number(question) : qti_options(question);
  return fmt::format(R"(<item ident="{}" title="{}">
<itemmetadata><qtimetadata>
<qtimetadatafield><fieldlabel>question_type</fieldlabel><fieldentry>{}</fieldentry></qtimetadatafield>
<qtimetadatafield><fieldlabel>points_possible</fieldlabel><fieldentry>1</fieldentry></qtimetadatafield>
</qtimetadata></itemmetadata>
<presentation>{}
{}</presentation>
<resprocessing>
<outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
<respcondition continue="Yes"><conditionvar><other/></conditionvar>
<displayfeedback feedbacktype="Response" linkrefid="general_fb"/></respcondition>
<respcondition continue="No"><conditionvar>{}</conditionvar>
<setvar action="Set" varname="SCORE">100</setvar></respcondition>
</resprocessing>
<itemfeedback ident="general_fb"><flow_mat>{}</flow_mat></itemfeedback>
</item>
)",
                     id, markup_text(question.title), response.type,
                     qti_material(asked_in_form(question)), response.form, response.condition,
                     qti_material(question.worked));
}

std::string qti_group(const Pool& pool, const std::string& id) {
  std::string items;
  for (std::size_t i = 0; i < pool.size(); ++i)
    items += qti_item(*pool[i], fmt::format("{}_{}", id, i + 1));
  return fmt::format(R"(<section ident="{}" title="{}">
<selection_ordering><selection><selection_number>1</selection_number>
<selection_extension><points_per_item>1</points_per_item></selection_extension>
</selection></selection_ordering>
{}</section>
)",
                     id, markup_text(pool.front()->title), items);
}

}  // namespace

std::map<std::string, std::string> qti_files(const std::string& title,
                                             std::span<const Paper> papers) {
  const std::vector<Pool> pools = pools_of(papers);
  // Canvas takes an identifier that it knows for an update, so another exam must have others.
  std::string content = title;
  for (const Pool& pool : pools) {
    for (const Question* const question : pool) content += question->text;
  }
  const std::string id = 'q' + digest(content);
  std::string groups;
  for (std::size_t i = 0; i < pools.size(); ++i)
    groups += qti_group(pools[i], fmt::format("{}_{}", id, i + 1));

  return {{"imsmanifest.xml", fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<manifest identifier="{0}_manifest" xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1">
<metadata><schema>IMS Content</schema><schemaversion>1.1.3</schemaversion></metadata>
<organizations/>
<resources>
<resource identifier="{0}" type="imsqti_xmlv1p2"><file href="{0}/{0}.xml"/></resource>
</resources>
</manifest>
)",
                                          id)},
          {fmt::format("{0}/{0}.xml", id), fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{}" title="{}">
<qtimetadata>
<qtimetadatafield><fieldlabel>cc_maxattempts</fieldlabel><fieldentry>1</fieldentry></qtimetadatafield>
</qtimetadata>
<section ident="root_section">
{}</section>
</assessment>
</questestinterop>
)",
                                                       id, markup_text(title), groups)}};
}

}  // namespace cltutor::quiz
