#include "molecule/smiles.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "molecule/elements.h"

namespace cuvette {
namespace {

constexpr std::string_view kWhiteSpace = " \t\r\n";

// Those of <cctype> follow the locale.
bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }

int bond_order(char symbol) {
  return symbol == '=' ? 2 : symbol == '#' ? 3 : symbol == '$' ? 4 : 1;
}

// A loop over tokens with a stack of open branches, so that nesting costs no call stack.
class Parser {
 public:
  Parser(std::string_view text, Molecule& molecule)
      : text_(text.substr(0, text.find_last_not_of(kWhiteSpace) + 1)),
        next_(text_.find_first_not_of(kWhiteSpace)),
        molecule_(molecule) {
    ring_atom_.fill(-1);
  }

  void run() {
    if (text_.empty()) invalid("the string is empty");
    while (next_ < text_.size()) read_token();
    if (last_ == Token::Bond) invalid("a bond has no second atom", position() - 1);
    if (last_ == Token::Dot) invalid("no atom follows the dot", position() - 1);
    if (!branches_.empty()) invalid("a branch is not closed", branches_.back().position);
    for (int ring = 0; open_rings_ > 0; ++ring) {
      if (ring_atom_[ring] >= 0) invalid("a ring is not closed", ring_position_[ring]);
    }
  }

 private:
  // Atom stands for anything that leaves an atom to build on: also a closure or a ")".
  enum class Token { Start, Atom, Bond, Dot, Open };
  struct Branch {
    int atom;
    int position;
  };

  int position() const { return static_cast<int>(next_) + 1; }
  char peek(std::size_t ahead = 0) const {
    return next_ + ahead < text_.size() ? text_[next_ + ahead] : '\0';
  }

  bool take(char c) {
    if (peek() != c) return false;
    ++next_;
    return true;
  }

  // Up to `most` digits; `otherwise` if there is none.
  int take_number(int most, int otherwise) {
    if (!is_digit(peek())) return otherwise;
    int number = 0;
    for (; most > 0 && is_digit(peek()); --most) number = 10 * number + (text_[next_++] - '0');
    return number;
  }

  [[noreturn]] void unexpected() const {
    const char c = peek();
    if (kWhiteSpace.find(c) != std::string_view::npos)
      invalid("unexpected white space", position());
    if (c < '!' || c > '~') invalid("unexpected character, not printable ASCII", position());
    invalid(std::string("unexpected \"") + c + "\"", position());
  }

  void read_token() {
    // clang-format off
    switch (peek()) {
      case '(': return open_branch();
      case ')': return close_branch();
      case '.': return read_separator(Token::Dot);
      case '-': case '=': case '#': case '$': case ':': case '/': case '\\':
        return read_separator(Token::Bond);
      default: return is_digit(peek()) || peek() == '%' ? read_closure() : read_atom();
    }
    // clang-format on
  }

  void open_branch() {
    if (last_ != Token::Atom) unexpected();
    branches_.push_back({current_, position()});
    ++next_;
    last_ = Token::Open;
  }

  void close_branch() {
    if (last_ != Token::Atom || branches_.empty()) unexpected();
    current_ = branches_.back().atom;
    branches_.pop_back();
    ++next_;
  }

  void read_separator(Token token) {
    if (last_ != Token::Atom && last_ != Token::Open) unexpected();
    bond_follows_atom_ = token == Token::Bond && last_ == Token::Atom;
    last_ = token;
    if (token == Token::Dot) {
      current_ = -1;
    } else {
      symbol_ = peek() == '\\' ? '/' : peek();
    }
    ++next_;
  }

  void read_closure() {
    if (last_ != Token::Atom && !(last_ == Token::Bond && bond_follows_atom_)) unexpected();
    const int start = position();
    const bool wide = take('%');
    if (wide && !(is_digit(peek()) && is_digit(peek(1)))) invalid("% needs two digits", start);
    const int ring = take_number(wide ? 2 : 1, 0);
    if (ring_atom_[ring] < 0) {
      ring_atom_[ring] = current_;
      ring_symbol_[ring] = symbol_;
      ring_position_[ring] = start;
      ++open_rings_;
    } else {
      close_ring(ring, start);
    }
    symbol_ = '\0';
    last_ = Token::Atom;
  }

  void close_ring(int ring, int start) {
    const int other = ring_atom_[ring];
    const char opened = ring_symbol_[ring];
    if (other == current_) invalid("a ring closes on the atom that opens it", start);
    for (const Link& link : molecule_.atoms[current_]) {
      if (link.atom == other) invalid("two atoms are bonded twice", start);
    }
    if (opened != '\0' && symbol_ != '\0' &&
        (bond_order(opened) != bond_order(symbol_) || (opened == ':') != (symbol_ == ':'))) {
      invalid("the ends of a ring closure have different bonds", start);
    }
    join(other, current_, symbol_ != '\0' ? symbol_ : opened, start);
    ring_atom_[ring] = -1;
    --open_rings_;
  }

  void join(int from, int to, char symbol, int at) {
    for (const int end : {from, to}) {
      const Atom& atom = molecule_.atoms[end];
      if (atom.degree == Atom::kMaxLinks) {
        const bool free_valence = atom.bracketed || atom.is(Element::Wildcard);
        throw Refusal(!free_valence, "an atom has more than six bonds", atom.position);
      }
    }
    const bool lower_case = molecule_.atoms[from].lower_case && molecule_.atoms[to].lower_case;
    if (symbol == ':' && !lower_case) invalid("an aromatic bond needs two lower-case atoms", at);
    const bool may_be_aromatic = symbol == '\0' || symbol == ':' || symbol == '/';
    molecule_.add_bond({from, to, bond_order(symbol), lower_case && may_be_aromatic});
  }

  void read_atom() {
    Atom& atom = molecule_.atoms.emplace_back();
    atom.position = position();
    if (take('[')) {
      read_bracket_atom(atom);
    } else {
      atom.lower_case = is_lower(peek());
      atom.element = read_organic_symbol();
    }
    const int index = molecule_.size() - 1;
    if (current_ >= 0) join(current_, index, symbol_, atom.position - 1);
    current_ = index;
    symbol_ = '\0';
    last_ = Token::Atom;
  }

  Element read_organic_symbol() {
    // clang-format off
    switch (text_[next_++]) {
      case 'C': return take('l') ? Element::Cl : Element::C;
      case 'B': return take('r') ? Element::Br : Element::B;
      case 'c': return Element::C;
      case 'b': return Element::B;
      case 'N': case 'n': return Element::N;
      case 'O': case 'o': return Element::O;
      case 'P': case 'p': return Element::P;
      case 'S': case 's': return Element::S;
      case 'F': return Element::F;
      case 'I': return Element::I;
      case '*': return Element::Wildcard;
      default: --next_; unexpected();
    }
    // clang-format on
  }

  // [ isotope? symbol chirality? hydrogens? charge? class? ]
  void read_bracket_atom(Atom& atom) {
    if (text_.find(']', next_) == std::string_view::npos) {
      invalid("a bracket is not closed", atom.position);
    }
    atom.bracketed = true;
    while (peek() == '0' && is_digit(peek(1))) ++next_;
    atom.isotope = take_number(3, -1);
    atom.lower_case = is_lower(peek());
    atom.element = read_bracket_symbol();
    skip_chirality();
    if (take('H')) atom.hydrogens = take_number(1, 1);
    atom.charge = read_charge();
    if (take(':')) {
      if (!is_digit(peek())) unexpected();
      while (is_digit(peek())) ++next_;
    }
    if (!take(']')) unexpected();
  }

  Element read_bracket_symbol() {
    if (take('*')) return Element::Wildcard;
    if (!is_upper(peek()) && !is_lower(peek())) unexpected();
    const std::string_view written = text_.substr(next_, is_lower(peek(1)) ? 2 : 1);
    std::string symbol(written);
    for (const std::string_view aromatic : {"b", "c", "n", "o", "p", "s", "se", "as"}) {
      if (written == aromatic) symbol[0] = static_cast<char>(symbol[0] - 'a' + 'A');
    }
    const std::optional<Element> element = find_element(symbol);
    if (!element) {
      const std::string kind = is_lower(peek()) ? "aromatic symbol" : "element";
      invalid("there is no " + kind + " \"" + symbol + "\"", position());
    }
    next_ += written.size();
    return *element;
  }

  void skip_chirality() {
    struct Shape {
      std::string_view name;
      int arrangements;
    };
    constexpr std::array<Shape, 5> kShapes = {
        {{"TH", 2}, {"AL", 2}, {"SP", 3}, {"TB", 20}, {"OH", 30}}};
    if (!take('@') || take('@')) return;
    for (const Shape& shape : kShapes) {
      if (text_.substr(next_, 2) != shape.name) continue;
      next_ += 2;
      const int start = position();
      const int number = take_number(2, 0);
      if (number < 1 || number > shape.arrangements) invalid("there is no such chirality", start);
      return;
    }
  }

  int read_charge() {
    const char sign = peek();
    if (!take('+') && !take('-')) return 0;
    const int size = take(sign) ? 2 : take_number(2, 1);
    return sign == '+' ? size : -size;
  }

  std::string_view text_;
  std::size_t next_;
  Molecule& molecule_;
  Token last_ = Token::Start;
  int current_ = -1;    // the atom that the next one bonds to
  char symbol_ = '\0';  // of that bond, if written
  bool bond_follows_atom_ = false;
  std::vector<Branch> branches_;
  // By closure number: the atom that waits for its partner, or -1.
  std::array<int, 100> ring_atom_{};
  std::array<int, 100> ring_position_{};
  std::array<char, 100> ring_symbol_{};
  int open_rings_ = 0;
};

}  // namespace

void parse_smiles(std::string_view text, Molecule& molecule) { Parser(text, molecule).run(); }

}  // namespace cuvette
