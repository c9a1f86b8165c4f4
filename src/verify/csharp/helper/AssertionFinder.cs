namespace Harness;

/// <summary>Finds assertions by their names, and by the methods of the test code that make one.</summary>
class AssertionFinder
{
    const string Library = @"(Classic|String|Collection)?Assert|Should(Be|Not|Have|Contain|Throw|Satisfy|Match|Start|End|Equal|All|Complete)\w*|Should";
    const string Anywhere = $@"{Library}|\w*Assert\w*|Must(Not)?Have\w+|(DidNotReceive|Received)(WithAnyArgs)?|EnsureSuccess\w*|MatchSnapshot|MarkupMatches|Verify(All|NoOtherCalls)";
    // Products use these words too, so they count only at the start of a statement: not in `order.Approve()`.
    const string AtStart = @"(Verif(y|ier)|Expect|Check|Ensure|Then|Throws|Approv(e|als))([A-Z]\w*)?|Snapshot|Received|That|(Are)?Equal|(Is)?(True|False)";

    readonly HashSet<string> helpers = [];

    public AssertionFinder(MethodDeclarationSyntax[] candidates)
    {
        for (var known = -1; known != helpers.Count;)
        {
            known = helpers.Count;
            foreach (var method in candidates.Where(one => !helpers.Contains(one.Identifier.ValueText)))
            {
                // A public instance method that throws is most often part of a fake.
                var mayBeFake = method.Modifiers.Any(SyntaxKind.PublicKeyword) && !method.Modifiers.Any(SyntaxKind.StaticKeyword);
                if (In(method).Any(one => !(mayBeFake && IsThrow(one)) && Flaw(one, method) is null)) helpers.Add(method.Identifier.ValueText);
            }
        }
    }

    public IEnumerable<SyntaxNode> In(SyntaxNode code) => code.DescendantNodes().Where(node => IsThrow(node) || node.Parent switch
    {
        ExpressionStatementSyntax or ReturnStatementSyntax or ArrowExpressionClauseSyntax => Asserts(node, isStatement: true),
        EqualsValueClauseSyntax or LambdaExpressionSyntax => node is ExpressionSyntax and not LambdaExpressionSyntax && Asserts(node, isStatement: false),
        _ => false,
    });

    bool Asserts(SyntaxNode node, bool isStatement)
    {
        var calls = Chain(node).OfType<InvocationExpressionSyntax>().ToArray();
        var names = Chain(node).OfType<SimpleNameSyntax>().Select(name => name.LastName()).ToArray();
        if (calls.Length == 0 || calls[0].LastName().Is("(Enter)?Multiple(Async|Scope)?|Ignore|Inconclusive|Skip(When|Unless)?|Warn")) return false;
        return names.Any(name => name.Is(Anywhere))
            || (calls.Any(call => helpers.Contains(call.LastName()) || CallsLocalHelper(call)) && (isStatement || node.Parent is LambdaExpressionSyntax))
            || (isStatement && names is [var first, ..] && first.Is(AtStart))
            || calls.Any(call => call.LastName().Is(@"Verify\w*") && (call.All<LambdaExpressionSyntax>().Any() || names[0].Is("(?i).*mock.*")));
    }

    /// <summary>A local function, or a lambda in a variable, that asserts.</summary>
    bool CallsLocalHelper(InvocationExpressionSyntax call) =>
        call.Expression is IdentifierNameSyntax name
        && call.FirstAncestorOrSelf<MethodDeclarationSyntax>() is { } method
        && method.DescendantNodes()
            .Where(node => name.LastName() == node switch
            {
                LocalFunctionStatementSyntax local => local.Identifier.ValueText,
                VariableDeclaratorSyntax { Initializer.Value: LambdaExpressionSyntax } variable => variable.Identifier.ValueText,
                _ => null,
            })
            .SelectMany(local => local.All<InvocationExpressionSyntax>())
            .Any(inner => helpers.Contains(inner.LastName()) || Chain(inner).OfType<SimpleNameSyntax>().Any(one => one.LastName().Is(Anywhere)));

    /// <summary>Why an assertion cannot fail. `AssertionFlaw` in read-csharp.ts lists the values.</summary>
    public string? Flaw(SyntaxNode assertion, MethodDeclarationSyntax method)
    {
        if (IsUnreachable(assertion, method)) return "unreachable";
        if (assertion.Ancestors().OfType<TryStatementSyntax>().Any(one => one.Block.Contains(assertion) && one.Catches.Any(Swallows))) return "swallowed";
        var names = Names(assertion);
        if (IsThrow(assertion) || !names.Is($@"(.*\.)?({Library})(\..*)?")) return null;
        var operands = Operands(assertion).Select(one => Resolve(one, method)).ToArray();
        var alwaysFails = $"{names}({operands.FirstOrDefault()})".Is(@".*(Fail\(.*|True\(false|False\(true)\)");
        if (!alwaysFails && operands.All(IsConstant)) return "constant";
        if (operands is [BinaryExpressionSyntax { OperatorToken.Text: "==" } equality, ..]) operands = [equality.Left, equality.Right];
        else if (Precision(assertion) != "exact" || !operands.Skip(2).All(IsConstant)) return null;
        if (operands is not [var left, var right, ..] || !SyntaxFactory.AreEquivalent(Resolve(left, method), Resolve(right, method))) return null;
        return left is IdentifierNameSyntax ? "self" : "twice";
    }

    /// <summary>Whether it allows one value or many. Null for one that does neither, such as `Throws` or `Null`.</summary>
    public static string? Precision(SyntaxNode assertion) =>
        Names(assertion).Is(@".*(Not\.?(Be)?\.?(Null|Equal|Empty|Same|Zero|$)|Greater|Less|InRange|Positive|Negative|Contain|StartsWith|StartWith|Is(Instance)?(Of)?Type|BeOfType).*") ? "loose"
        : Names(assertion).Is(".*(Equal|Same|Equivalent|Be$).*") ? "exact"
        : Operands(assertion).FirstOrDefault() is BinaryExpressionSyntax comparison ? (comparison.IsKind(SyntaxKind.EqualsExpression) ? "exact" : "loose")
        : null;

    static string Names(SyntaxNode assertion) => string.Join('.', Chain(assertion)
        .Concat(assertion.All<ArgumentSyntax>().Where(IsConstraint).SelectMany(Chain)).OfType<SimpleNameSyntax>().Select(name => name.LastName()));

    public static bool IsUnreachable(SyntaxNode node, MethodDeclarationSyntax method)
    {
        foreach (var step in node.AncestorsAndSelf().TakeWhile(one => one != method))
        {
            if (step is LocalFunctionStatementSyntax local) return !method.All<SimpleNameSyntax>().Any(name => name.LastName() == local.Identifier.ValueText);
            if (step.Parent is BlockSyntax block && block.Statements.TakeWhile(one => one != step).Any(Exits)) return true;
            if (step.Parent is IfStatementSyntax branch && step != branch.Condition && $"{Resolve(branch.Condition, method)}" == (step == branch.Else ? "true" : "false")) return true;
        }
        return false;
    }

    /// <summary>Follows a local variable that is never written again to the literal or the variable that it copies.</summary>
    public static SyntaxNode Resolve(SyntaxNode node, MethodDeclarationSyntax method)
    {
        ExpressionSyntax? ValueOf(SyntaxNode name) =>
            name is IdentifierNameSyntax
            && method.All<VariableDeclaratorSyntax>().Where(one => one.Identifier.ValueText == name.LastName()).ToArray() is [var only]
            && only.Span.End < name.SpanStart
            && !method.All<IdentifierNameSyntax>().Any(use => use.LastName() == name.LastName() && IsWritten(use))
                ? only.Initializer?.Value
                : null;
        return ValueOf(node) is { } value && (IsLiteral(value) || ValueOf(value) != null) ? Resolve(value, method) : node;
    }

    static bool IsWritten(SyntaxNode use) =>
        use.Parent is PrefixUnaryExpressionSyntax or PostfixUnaryExpressionSyntax or RefExpressionSyntax or ArgumentSyntax { RefKindKeyword.Text: "ref" or "out" }
        || use.Ancestors().OfType<AssignmentExpressionSyntax>().Any(one => one.Left.Contains(use));

    public static bool IsLiteral(SyntaxNode node) => node is LiteralExpressionSyntax or PrefixUnaryExpressionSyntax { Operand: LiteralExpressionSyntax };

    static bool IsConstant(SyntaxNode node) =>
        node is BinaryExpressionSyntax { OperatorToken.Text: "||" } either && ($"{either.Left}" == "true" || $"{either.Right}" == "true")
        || !node.DescendantNodesAndSelf().Any(one => one is SimpleNameSyntax or ThisExpressionSyntax);

    static bool IsThrow(SyntaxNode node) =>
        node is ThrowStatementSyntax or ThrowExpressionSyntax && node.Ancestors().FirstOrDefault(one => one is ArgumentSyntax) is null;

    static bool IsConstraint(ArgumentSyntax argument) => argument.GetFirstToken().Text.Is("Is|Has|Does");

    static bool Exits(StatementSyntax statement) =>
        statement is ReturnStatementSyntax
        || (statement is ExpressionStatementSyntax && $"{statement}".StartsWith("Assert.Pass("))
        || (statement is BlockSyntax block && block.Statements.Any(Exits))
        || (statement is IfStatementSyntax { Condition: LiteralExpressionSyntax { Token.Text: "true" } } always && Exits(always.Statement));

    bool Swallows(CatchClauseSyntax clause) =>
        clause.Filter is null && (clause.Declaration?.Type.LastName() ?? "Exception").Is("(Xunit|Assertion|AssertFailed)?Exception") && !In(clause).Any();

    /// <summary>The parts of `a.B(x).C(y)` that are not inside its arguments.</summary>
    public static IEnumerable<SyntaxNode> Chain(SyntaxNode node) =>
        node.DescendantNodesAndSelf(one => one is not (BaseArgumentListSyntax or TypeArgumentListSyntax or AnonymousFunctionExpressionSyntax or InitializerExpressionSyntax));

    /// <summary>What is compared: x and y in `Assert.Equal(x, y)`, `x.Should().Be(y)` and `Assert.That(x, Is.EqualTo(y))`.</summary>
    static IEnumerable<SyntaxNode> Operands(SyntaxNode node) => node switch
    {
        AwaitExpressionSyntax awaited => Operands(awaited.Expression),
        InvocationExpressionSyntax call => Operands(call.Expression).Concat(call.ArgumentList.Arguments.SelectMany(one => IsConstraint(one) ? Operands(one.Expression) : [one.Expression])),
        MemberAccessExpressionSyntax access => access.LastName().StartsWith("Should") ? [access.Expression] : Operands(access.Expression),
        SimpleNameSyntax => [],
        _ => [node],
    };
}
