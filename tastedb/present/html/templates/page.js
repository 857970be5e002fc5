const all = (selector, within = document) => [...within.querySelectorAll(selector)];

async function loadPlotly() {
  const packed = Uint8Array.from(atob(document.getElementById("plotly").text), (c) => c.charCodeAt());
  const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const source = await new Response(unpacked, { headers: { "Content-Type": "text/javascript" } }).blob();
  const script = Object.assign(document.createElement("script"), { src: URL.createObjectURL(source) });
  await new Promise((loaded) => document.head.append(Object.assign(script, { onload: loaded })));
}

function theme() {
  const style = getComputedStyle(document.body);
  const colour = (name) => style.getPropertyValue(`--${name}`);
  const rules = { gridcolor: colour("rule"), linecolor: colour("rule") };
  const axis = { ...rules, zerolinecolor: colour("rule"), ticks: "", ticklabelstandoff: 4, autotickangles: [0, -90], automargin: true, fixedrange: true, title: { standoff: 8, font: { size: 12 } } };
  return {
    data: { heatmap: [{ textfont: { color: colour("ink") } }] },
    layout: {
      font: { family: style.fontFamily, size: 12, color: colour("quiet") },
      hoverlabel: { bgcolor: colour("ink"), bordercolor: colour("ink"), font: { color: colour("card") } },
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      margin: { l: 8, r: 14, t: 12, b: 8 },
      showlegend: false,
      dragmode: false,
      xaxis: axis,
      yaxis: axis,
      polar: { bgcolor: "rgba(0,0,0,0)", radialaxis: { ...rules, showline: false, ticks: "" }, angularaxis: { ...rules, ticks: "", rotation: 90, direction: "clockwise" } },
    },
  };
}

// A heat map with many columns has no room for text in its cells, or for level labels below them.
function fitted({ data, layout }, width) {
  if (data[0]?.texttemplate && data[0].x.length > 7 && width / data[0].x.length < 70) {
    delete data[0].texttemplate;
    Object.assign(layout.xaxis, { tickangle: -90, ticktext: data[0].x });
  }
  return { data, layout };
}

// One chart at a time, so that the page answers meanwhile. Hidden charts wait until they are shown.
let queue;
function draw(plot) {
  plot.ariaBusy = true;
  queue = (queue ?? loadPlotly()).then(async () => {
    if (plot.clientWidth) {
      const { data, layout } = fitted(JSON.parse(plot.dataset.figure), plot.clientWidth);
      const size = { width: plot.clientWidth, height: plot.clientHeight };
      await Plotly.newPlot(plot, data, { ...layout, ...size, template: theme() }, { displayModeBar: false });
      await new Promise((resume) => setTimeout(resume));
    }
    plot.ariaBusy = false;
  }).catch(console.error);
}

// The chosen scope is kept in the address, so that a reload or a bookmark opens with it.
const picker = document.getElementById("scope");
if (picker) {
  const address = () => new URL(location);
  const show = () => all("[data-scope]").forEach((part) => (part.hidden = part.dataset.scope !== picker.value));
  const kept = address().searchParams.get("scope");
  if (all("option", picker).some((option) => option.value === kept)) picker.value = kept;
  show();
  picker.onchange = () => {
    show();
    history.replaceState(null, "", Object.assign(address(), { search: new URLSearchParams({ scope: picker.value }) }));
  };
}

for (const button of all("button[data-tab]")) {
  button.onclick = () => {
    const section = button.closest("section");
    all("button[data-tab]", section).forEach((other) => (other.ariaPressed = other === button));
    all(".tab", section).forEach((tab) => (tab.hidden = tab.dataset.tab !== button.dataset.tab));
  };
}

const resized = new ResizeObserver((entries) => entries.forEach((entry) => draw(entry.target)));
all(".plot").forEach((plot) => resized.observe(plot));
matchMedia("(prefers-color-scheme: dark)").onchange = () => all(".plot").forEach(draw);

// The menu stays at the top of a wide window, and must cover neither a link's target nor the focus.
for (const menu of all("nav")) {
  new ResizeObserver(() => document.body.style.setProperty("--menu", `${menu.offsetHeight}px`)).observe(menu);
  document.querySelector("main").addEventListener("focusin", ({ target }) => requestAnimationFrame(() => {
    const covered = Math.max(menu.getBoundingClientRect().bottom, 0) + 8 - target.getBoundingClientRect().top;
    if (covered > 0 && target.matches(":focus-visible")) scrollBy(0, -covered);
  }));
}
