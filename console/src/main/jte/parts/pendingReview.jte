<div id="review" class="stack"><div class="card"><p class="working">Previewing the change…</p></div></div>
