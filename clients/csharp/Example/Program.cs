// Heist: steal the gem from two guards, whose mind is minds/guard.asl. It runs in this process, or on the
// server whose URL is the argument.

using System;
using System.Collections.Immutable;
using System.IO;
using System.Linq;
using System.Threading.Tasks;
using Heist;
using Mindwire;

const string Help = "You are @. Take the gem $ and leave by <.\n"
    + "Type moves, then Enter: w a s d, . to wait, ! to whistle. Or type save, load or quit.";

var posts = ImmutableSortedDictionary<string, Cell>.Empty.Add("bert", new(11, 3)).Add("olga", new(5, 5));
var museum = new Museum(new Cell(0, 3), false, posts);
(Museum Museum, byte[] Minds)? saved = null;

var guard = new BodyKind("guard")
    .Sense(me => museum.SeesThief(me.Name) ? new[] { Where("thief") } : Array.Empty<Term>())
    .Fixed("move_to", 2, MoveTo, "legs")
    .Fixed("look_around", 1, act => act.Wait(act[0].Number), "legs")
    .Atomic("say", 1, act => Console.WriteLine($"{act.Agent}: {act[0].Text}"), "mouth");

var options = new WorldOptions { Token = Environment.GetEnvironmentVariable("MINDWIRE_TOKEN") };
try
{
    var folder = Path.Combine(AppContext.BaseDirectory, "minds");
    var place = args.Length > 0 ? Minds.OnServer(args[0]) : Minds.InFolder(folder);
    using var world = new MindWorld(place, "heist", options, guard);
    world.Spawn("bert", "guard", guard, beliefs: new[] { Term.Parse("route([at(11, 3)])") });
    world.Spawn("olga", "guard", guard, beliefs: new[] { Term.Parse("route([at(5, 5), at(1, 5)])") });
    Play(world);
    return 0;
}
catch (Exception error) when (error is RefusedException or BadMindsException or ArgumentException or TimeoutException)
{
    Console.Error.WriteLine($"error: {error.Message}");
    return 1;
}

void Play(MindWorld world)
{
    Console.WriteLine(Help);
    world.Lockstep(0);
    museum.Draw();
    while (!IsOver() && Console.ReadLine()?.Trim() is string line and not "quit")
    {
        if (line == "save")
            Save(world);
        else if (line == "load")
            Load(world);
        else if (line.All(key => key is '.' or '!' || Museum.Steps.ContainsKey(key)))
            TakeTurns(world, line);
        else
            Console.WriteLine(Help);
        museum.Draw();
        foreach (var agent in world.Agents.Where(agent => agent.Feels("jumpy")))
            Console.WriteLine($"{agent} is jumpy.");
    }
    Console.WriteLine(museum.IsCaught ? "Caught!" : museum.HasEscaped ? "You got away with the gem!" : "Bye.");
}

// A turn is one second of world time.
void TakeTurns(MindWorld world, string keys)
{
    foreach (var key in keys.TakeWhile(_ => !IsOver()))
    {
        if (key == '!')
            world.Raise(Where("whistle"));
        else if (key != '.')
            museum = museum.Move(Museum.Steps[key]);
        if (!IsOver())
            world.Lockstep(1);
    }
}

void Save(MindWorld world)
{
    var minds = world.Save();
    saved = (museum, minds);
    Console.WriteLine("Saved.");
}

void Load(MindWorld world)
{
    if (saved is not var (then, minds))
    {
        Console.WriteLine("Nothing is saved yet.");
        return;
    }
    world.Load(minds);
    museum = then;
    // The guards take up their actions again, in a tick of no time.
    world.Lockstep(0);
    Console.WriteLine("Loaded.");
}

async Task MoveTo(Act act)
{
    var (name, target) = (act.Agent.Name, new Cell((int)act[0].Number, (int)act[1].Number));
    while (museum.Guards[name] != target)
    {
        var next = Museum.Toward(museum.Guards[name], target) ?? throw new ActionFailedException("no_way");
        await act.Wait(1);
        museum = museum with { Guards = museum.Guards.SetItem(name, next) };
    }
}

Term Where(string what) => Term.Of(what, museum.Thief.X, museum.Thief.Y);

bool IsOver() => museum.IsCaught || museum.HasEscaped;
