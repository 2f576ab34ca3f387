// The built-in functors that the benchmark's policies and the generated ones call, for Soufflé.
// They scan JSON in place and build no tree. They take it to be well formed, with no key twice and no \u escape.
#include <cctype>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <string>

#if RAM_DOMAIN_SIZE == 64
using Number = int64_t;
using Unsigned = uint64_t;
using Float = double;
#else
using Number = int32_t;
using Unsigned = uint32_t;
using Float = float;
#endif

namespace {

// Soufflé copies a returned symbol before the next call.
std::string returned;

const char* skipSpace(const char* at) {
  while (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r') at++;
  return at;
}

const char* skipString(const char* at) {
  for (at++; *at && *at != '"'; at++) {
    if (*at == '\\' && at[1]) at++;
  }
  return *at ? at + 1 : at;
}

// To the start of the next member or element, or to the bracket that ends them.
const char* skipValue(const char* at) {
  for (int depth = 0; *at;) {
    if (*at == '"') {
      at = skipString(at);
      continue;
    }
    if (*at == '{' || *at == '[') depth++;
    if ((*at == '}' || *at == ']') && depth-- == 0) break;
    if (*at++ == ',' && depth == 0) break;
  }
  return skipSpace(at);
}

// Null is a miss, here and below.
const char* member(const char* at, const char* key) {
  if (!at || *(at = skipSpace(at)) != '{') return nullptr;
  const size_t length = strlen(key);
  for (at = skipSpace(at + 1); *at == '"'; at = skipValue(at)) {
    const char* end = skipString(at);
    const bool found = size_t(end - at) == length + 2 && memcmp(at + 1, key, length) == 0;
    if (*(at = skipSpace(end)) != ':') return nullptr;
    at = skipSpace(at + 1);
    if (found) return at;
  }
  return nullptr;
}

const char* element(const char* at, Unsigned index) {
  if (!at || *at != '[') return nullptr;
  for (at = skipSpace(at + 1); *at && *at != ']' && *at != '}'; at = skipValue(at)) {
    if (index-- == 0) return at;
  }
  return nullptr;
}

const char* stringAt(const char* at) {
  returned.clear();
  if (!at || *at != '"') return "";
  for (at++; *at && *at != '"'; at++) {
    const bool escaped = *at == '\\' && at[1];
    if (escaped) at++;
    returned += !escaped ? *at : *at == 'n' ? '\n' : *at == 't' ? '\t' : *at == 'r' ? '\r' : *at;
  }
  return returned.c_str();
}

// The JSON text of the value that begins at `at`, or "" for a miss.
const char* valueText(const char* at) {
  if (!at || !*at || *at == 'n') return "";
  returned.assign(at, skipValue(at));
  while (returned.back() == ',' || returned.back() == ' ') returned.pop_back();
  return returned.c_str();
}

double numberIn(const char* value) { return strtod(value + (*value == '"'), nullptr); }

// In UTC, or -1.
time_t secondsAt(const char* text) {
  tm time{};
  return strptime(text, "%Y-%m-%dT%H:%M:%S", &time) ? timegm(&time) : -1;
}

}  // namespace

extern "C" {

const char* json_get_str(const char* json, const char* key) { return stringAt(member(json, key)); }

Number json_get_int(const char* json, const char* key) {
  const char* at = member(json, key);
  return at && (*at == '-' || isdigit(*at)) ? Number(strtod(at, nullptr)) : -1;
}

// The path is a single key, here and below.
Unsigned json_array_len(const char* json, const char* path) {
  Unsigned length = 0;
  for (const char* at = element(member(json, path), 0); at && *at && *at != ']' && *at != '}'; at = skipValue(at)) length++;
  return length;
}

const char* json_array_get_field_str(const char* json, const char* path, Unsigned index, const char* key) {
  return stringAt(member(element(member(json, path), index), key));
}

const char* field_key(const char* json, const char* key) { return valueText(member(json, key)); }

const char* field_element(const char* json, Number index) {
  return valueText(*json == '[' ? element(json, index) : index == 0 ? json : nullptr);
}

Number field_length(const char* json) {
  if (*json != '[') return *json != 0;
  Number length = 0;
  while (element(json, length)) length++;
  return length;
}

Number field_present(const char* json) { return *json != 0; }

const char* field_text(const char* json) { return *json == '"' ? stringAt(json) : json; }

Number field_number(const char* json) { return Number(numberIn(json)); }

Float field_float(const char* json) { return numberIn(json); }

Number decimal(Float value, Unsigned places) { return llround(value * pow(10, places)); }

// These two follow one key.
Number each_value_count(const char* json, const char* path) {
  return field_length(std::string(field_key(json, path)).c_str());
}

const char* each_value_at(const char* json, const char* path, Number index) {
  const std::string value = field_element(std::string(field_key(json, path)).c_str(), index);
  return (returned = std::string(field_text(value.c_str()))).c_str();
}

// Without the cutting and the codes.
const char* shown(const char* text) { return text; }

const char* field_shown(const char* json) { return field_text(json); }

Unsigned str_contains(const char* text, const char* part) { return strstr(text, part) != nullptr; }

Unsigned str_starts_with(const char* text, const char* prefix) { return strncmp(text, prefix, strlen(prefix)) == 0; }

const char* str_to_lower(const char* text) {
  returned = text;
  for (char& letter : returned) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return returned.c_str();
}

Number hours_between(const char* first, const char* second) {
  const time_t from = secondsAt(first), to = secondsAt(second);
  return from < 0 || to < 0 ? -1 : labs(to - from) / 3600;
}
}
