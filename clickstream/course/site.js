// The button that opens dbt's tree of models on a narrow screen. See site.css.
addEventListener("DOMContentLoaded", () => {
  const button = document.createElement("button");
  const show = (open) => {
    document.body.classList.toggle("tree-open", open);
    button.textContent = open ? "Close" : "Models";
  };
  button.id = "tree-button";
  button.className = "btn btn-default";
  button.onclick = () => show(!document.body.classList.contains("tree-open"));
  addEventListener("hashchange", () => show(false));
  show(false);
  document.body.append(button);
});

// dbt reads the graph that an address asks for only as the page loads.
addEventListener("click", (event) => {
  const link = event.target.closest('a[href*="g_v=1"]');
  if (link && !(event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    event.stopPropagation();
    history.pushState(null, "", link.href);
    location.reload();
  }
}, true);
