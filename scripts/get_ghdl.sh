#!/bin/sh
# Puts GHDL 5 in cipherbench's user cache, where cipherbench finds it. For Debian 12, whose own
# GHDL is too old. It takes Debian 13's packages from the mirror that apt already uses, checks their
# signatures as apt does, needs no root, and changes nothing outside the cache.
set -eu

suite=trixie
home=${XDG_CACHE_HOME:-$HOME/.cache}/cipherbench/ghdl
keyring=/usr/share/keyrings/debian-archive-keyring.gpg

fail() {
  echo "get_ghdl.sh: $1" >&2
  exit 2
}

if "$home/bin/ghdl" --version >/dev/null 2>&1; then
  echo "GHDL is already in $home"
  exit 0
fi
command -v apt-get >/dev/null && [ -f "$keyring" ] ||
  fail "this script is for Debian. Elsewhere, put GHDL 5 or later on PATH"
[ "$(dpkg --print-architecture)" = amd64 ] ||
  fail "this script is for amd64. Elsewhere, put GHDL 5 or later on PATH"

mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE)' |
  awk -v release="$(. /etc/os-release && echo "$VERSION_CODENAME")" \
    '$2 == release || $2 ~ /^(old)*stable$/ && $1 ~ /\/debian\/?$/ { print $1; exit }')
[ -n "$mirror" ] || fail "apt's sources name no Debian mirror"

mkdir -p "$(dirname "$home")"
scratch=$(mktemp -d "$home.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir -p lists/partial cache none ghdl/bin
touch status
echo "deb [signed-by=$keyring] $mirror $suite main" >sources.list
# The system's settings still apply, for its proxy, but not its hooks.
cat >apt.conf <<CONF
#clear APT::Update;
Dir::Etc::SourceList "$scratch/sources.list";
Dir::Etc::SourceParts "$scratch/none";
Dir::State::Lists "$scratch/lists";
Dir::State::status "$scratch/status";
Dir::Cache "$scratch/cache";
APT::Sandbox::User "$(id -un)";
APT::Default-Release "";
Acquire::Languages "none";
Acquire::IndexTargets::deb::DEP-11::DefaultEnabled "false";
CONF
apt-get -qq -c apt.conf --error-on=any update
apt-get -qq -c apt.conf download ghdl-mcode ghdl-common libc6 libgnat-14 libgcc-s1 zlib1g
for package in ./*.deb; do
  dpkg-deb -x "$package" ghdl
done

# Debian 13's programs need its C library, so GHDL starts through that library's loader.
cat >ghdl/bin/ghdl <<'WRAPPER'
#!/bin/sh
root=$(dirname -- "$(dirname -- "$(readlink -f -- "$0")")")/usr
libraries=$root/lib/x86_64-linux-gnu
export GHDL_PREFIX="$root/lib/ghdl/mcode/vhdl"
exec "$libraries/ld-linux-x86-64.so.2" --library-path "$libraries" "$root/bin/ghdl-mcode" "$@"
WRAPPER
chmod +x ghdl/bin/ghdl
version=$(ghdl/bin/ghdl --version) || fail "the GHDL of Debian $suite does not start here"
rm -rf "$home"
mv ghdl "$home"
echo "$version" | head -n 1
echo "is now in $home"
